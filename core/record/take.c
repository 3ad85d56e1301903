#include "record/take.h"

#include "host/folders.h"
#include "host/recordings.h"
#include "symbols/search_places.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <xhost/kit/escape.h>

const char *take_path(struct take *take, failure *error, const char *format, ...) {
  char below[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(below, sizeof below, format, arguments);
  va_end(arguments);
  char *path = arena_printf(&take->session->text, "%s/%s", take->folder, below);
  if (!path) {
    (void)fail_memory(error);
    return NULL;
  }
  char *slash = strrchr(path, '/');
  size_t first_made = 0;
  *slash = '\0';
  bool is_made = make_folders(path, &first_made, error);
  *slash = '/';
  return is_made ? path : NULL;
}

// Adds the text to the label, and gives up its buffer.
static bool add_to_label(struct take *take, xh_buffer *lines, failure *error) {
  const char *path = take_path(take, error, RECORDING_LABEL);
  FILE *label = path ? fopen(path, "ae") : NULL;
  bool is_written = label && fputs(xh_buffer_text(lines).bytes, label) >= 0;
  is_written = (label && fclose(label) == 0 && is_written) ||
               fail(error, "%s/" RECORDING_LABEL ": %s", take->folder, strerror(errno));
  xh_buffer_deinit(lines);
  return is_written;
}

bool take_begin(struct take *take, const char *recorder, failure *error) {
  xh_buffer lines;
  xh_output *out = xh_buffer_init(&lines);
  xh_printf(out, RECORDING_MAGIC "%d\nrecorder: %s\ncommand:", RECORDING_VERSION, recorder);
  for (const char *const *word = take->session->command; *word; word++) {
    xh_put_char(out, ' ');
    xh_put_plain(out, *word);
  }
  xh_put_char(out, '\n');
  return add_to_label(take, &lines, error);
}

static bool is_unchanged(const struct stat *left, const struct stat *right) {
  return left->st_dev == right->st_dev && left->st_ino == right->st_ino &&
         left->st_size == right->st_size && left->st_mtim.tv_sec == right->st_mtim.tv_sec &&
         left->st_mtim.tv_nsec == right->st_mtim.tv_nsec;
}

static bool write_copy(int original, const char *path) {
  int copy = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  ssize_t sent = -1;
  while (copy >= 0 && (sent = sendfile(copy, original, NULL, 1 << 30)) > 0)
    continue;
  return copy >= 0 && close(copy) == 0 && sent == 0;
}

// The runs of a session share one copy, by hard links. `to` may be `from`.
static bool copy_file(struct session *session, const char *from, const char *to, failure *error) {
  if (!to)
    return false;
  file_copy made = {.path = arena_printf(&session->text, "%s", to)};
  int original = open(from, O_RDONLY | O_CLOEXEC);
  bool is_good = made.path && original >= 0 && fstat(original, &made.original) == 0 &&
                 (unlink(to) == 0 || errno == ENOENT);
  bool is_linked = false;
  for (size_t i = 0; is_good && !is_linked && i < session->copies.count; i++)
    is_linked = is_unchanged(&session->copies.items[i].original, &made.original) &&
                link(session->copies.items[i].path, to) == 0;
  is_good = is_linked || (is_good && write_copy(original, to) && XH_PUSH(session->copies, made)) ||
            fail(error, "cannot copy %s to %s: %s", from, to, strerror(errno));
  if (original >= 0)
    close(original);
  return is_good;
}

static bool keep(struct take *take, const elf_file *file, const char *place, failure *error) {
  const char *name = basename(file->path);
  elf_file *debug = elf_file_has_dwarf(file) ? NULL : debug_file_find(&(search_places){0}, file);
  bool is_kept =
      copy_file(take->session, file->path, take_path(take, error, "%s/%s", place, name), error) &&
      (!debug || copy_file(take->session, debug->path,
                           take_path(take, error, RECORDING_NAMES "/%s.debug", name), error));
  elf_file_close(debug);
  if (!is_kept)
    return false;
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  xh_printf(out, "%s: %s ", place, file->build_id ? file->build_id : "-");
  xh_put_plain(out, file->path);
  xh_put_char(out, '\n');
  return add_to_label(take, &line, error);
}

bool take_keep_object(struct take *take, unsigned number, const elf_file *file, failure *error) {
  char place[32];
  snprintf(place, sizeof place, RECORDING_OBJECTS "/%u", number);
  return keep(take, file, place, error);
}

bool take_keep_names(struct take *take, const elf_file *file, failure *error) {
  return keep(take, file, RECORDING_NAMES, error);
}

static FTS *walk_below(const char *folder) {
  return fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
}

bool take_own_files(struct take *take, const char *folder, failure *error) {
  FTS *walk = walk_below(folder);
  if (!walk)
    return fail(error, "%s: %s", folder, strerror(errno));
  bool is_good = true;
  for (const FTSENT *entry; is_good && (entry = fts_read(walk));)
    if (entry->fts_info == FTS_F && entry->fts_statp->st_nlink > 1)
      is_good = copy_file(take->session, entry->fts_path, entry->fts_path, error);
  fts_close(walk);
  return is_good;
}

void remove_tree(const char *folder) {
  FTS *walk = walk_below(folder);
  if (!walk)
    return;
  for (const FTSENT *entry; (entry = fts_read(walk));)
    if (entry->fts_info != FTS_D)
      remove(entry->fts_path);
  fts_close(walk);
}
