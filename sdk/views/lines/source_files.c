#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/options.h>
#include <xhost/symbols.h>
#include <xhost/views/hot_lines.h>
#include <xhost/views/titles.h>

typedef struct xh_source_file {
  char *text;                 // each line ends in NUL
  XH_VECTOR(uint32_t) starts; // of its lines
} source_file;

static bool split_lines(source_file *file, size_t size) {
  char *end = file->text + size;
  for (char *line = file->text + xh_byte_order_mark(file->text, size); line < end;) {
    char *newline = memchr(line, '\n', (size_t)(end - line));
    char *stop = newline ? newline : end;
    size_t length = (size_t)(stop - line) - (stop > line && stop[-1] == '\r');
    line[length < XH_LONGEST_SOURCE_LINE ? length : XH_LONGEST_SOURCE_LINE] = '\0';
    if (!XH_PUSH(file->starts, (uint32_t)(line - file->text)))
      return false;
    line = stop + 1;
  }
  return true;
}

// The path comes from a profile, so it may name a pipe or a device, which is not even opened.
static bool read_file(xh_source_files *files, const char *path, source_file *file) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_size > XH_LARGEST_SOURCE_FILE)
    return false;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  xh_note_file(files->host, path);
  file->text = malloc((size_t)status.st_size + 1);
  ssize_t size = file->text ? read(descriptor, file->text, (size_t)status.st_size) : 0;
  close(descriptor);
  files->is_out_of_memory |= !file->text || (size > 0 && !split_lines(file, (size_t)size));
  return true;
}

static bool read_in_folder(xh_source_files *files, xh_text folder, const char *path,
                           source_file *file) {
  char joined[PATH_MAX];
  return snprintf(joined, sizeof joined, "%.*s/%s", (int)folder.size, folder.bytes, path) <
             PATH_MAX &&
         read_file(files, joined, file);
}

static bool seek_file(xh_source_files *files, const xh_hot_line *line, source_file *file) {
  const char *path = line->source.file;
  if (strlen(path) >= PATH_MAX)
    return false;
  XH_EACH (xh_string, folder, files->folders) {
    for (const char *end = path; end; end = strchr(end + 1, '/'))
      if (read_in_folder(files, (xh_text){*folder, strlen(*folder)}, end + (*end == '/'), file))
        return true;
  }
  const xh_module *binary = xh_symbols(files->host)->module(files->host, line->module);
  size_t folder_size = binary ? (size_t)(xh_file_name(binary->path).bytes - binary->path) : 0;
  return (*path != '/' && folder_size &&
          read_in_folder(files, (xh_text){binary->path, folder_size - 1}, path, file)) ||
         read_file(files, path, file);
}

const char *xh_source_text(xh_source_files *files, const xh_hot_line *line, uint32_t number) {
  const char *path = line->source.file;
  size_t known = files->files.count;
  uint32_t index = xh_strings_number(&files->paths, path, strlen(path));
  if (index == XH_NONE || !XH_EXTEND(files->files, (size_t)index + 1)) {
    files->is_out_of_memory = true;
    return NULL;
  }
  source_file *file = &files->files.items[index];
  if (index >= known && !seek_file(files, line, file) && files->missing_count++ == 0)
    files->first_missing = path;
  return number && number <= file->starts.count ? file->text + file->starts.items[number - 1]
                                                : NULL;
}

void xh_source_files_deinit(xh_source_files *files) {
  for (size_t i = 0; i < files->files.count; i++) {
    free(files->files.items[i].text);
    free(files->files.items[i].starts.items);
  }
  free(files->files.items);
  xh_strings_deinit(&files->paths);
}
