#include "folder.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xhost/kit/strings.h>

FILE *open_in_folder(const char *path, const char *name) {
  char *joined;
  if (asprintf(&joined, "%s/%s", path, name) < 0)
    return NULL;
  // Opening a pipe would wait for a writer.
  struct stat status;
  errno = EINVAL;
  FILE *file = stat(joined, &status) == 0 && S_ISREG(status.st_mode) ? fopen(joined, "rbe") : NULL;
  free(joined);
  return file;
}

bool folder_fail(const folder *files, const char *name) {
  return xh_feed_refuse(files->feed, XH_NO_PLACE, "%s: %s", name,
                        errno == EINVAL ? "not a regular file" : strerror(errno));
}

bool folder_open(const folder *files, const char *name, FILE **file) {
  *file = open_in_folder(files->feed->probe->path, name);
  return *file || errno == ENOENT || folder_fail(files, name);
}

void folder_note_stray_bytes(const folder *files, const char *name, uint64_t offset,
                             uint64_t count) {
  xh_feed_report(files->feed, XH_WARNING, XH_NO_PLACE,
                 "%s: offset %" PRIu64 ": %" PRIu64 " bytes make no whole record", name, offset,
                 count);
  xh_feed_stray_bytes(files->feed, count, XH_NO_PLACE);
}

static char *trim(char *line, size_t size) {
  while (size && isspace((unsigned char)line[size - 1]))
    line[--size] = '\0';
  line += xh_byte_order_mark(line, (size_t)size);
  return line + strspn(line, " \t");
}

bool folder_read_lines(const folder *files, const char *name, FILE *file,
                       line_verdict (*take)(void *context, char *line), void *context) {
  char *line = NULL;
  size_t capacity = 0;
  uint64_t number = 0;
  line_verdict verdict = LINE_TAKEN;
  for (ssize_t size; verdict == LINE_TAKEN && (size = getline(&line, &capacity, file)) >= 0;) {
    number++;
    char *text = trim(line, (size_t)size);
    verdict = *text ? take(context, text) : LINE_TAKEN;
  }
  bool is_read =
      verdict == LINE_NO_MEMORY ? xh_feed_no_memory(files->feed)
      : verdict == LINE_MALFORMED
          ? xh_feed_refuse(files->feed, XH_NO_PLACE,
                           "%s: line %" PRIu64 " is not as uftrace writes it", name, number)
          : feof(file) || folder_fail(files, name);
  free(line);
  fclose(file);
  return is_read;
}
