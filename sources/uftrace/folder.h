/* The files of a uftrace.data folder. Every function reports its own failure. */
#ifndef UFTRACE_FOLDER_H
#define UFTRACE_FOLDER_H

#include <stdio.h>
#include <string.h>
#include <xhost/kit/feed.h>

typedef struct folder {
  const xh_feed *feed;
  bool swaps_bytes; // it was recorded on a machine of the other byte order
  uint32_t word_size;
} folder;

/* Opens a regular file in the folder at `path`. NULL with errno set, and nothing reported. */
FILE *open_in_folder(const char *path, const char *name);
/* `*file` is NULL if the folder has no such file, which is no failure. */
bool folder_open(const folder *files, const char *name, FILE **file);
/* Reports errno. Always false. */
bool folder_fail(const folder *files, const char *name);
void folder_note_stray_bytes(const folder *files, const char *name, uint64_t offset,
                             uint64_t count);

typedef enum line_verdict { LINE_TAKEN, LINE_MALFORMED, LINE_NO_MEMORY } line_verdict;

/* Passes each line that is not blank to `take`, without the blanks around it. Closes the file. */
bool folder_read_lines(const folder *files, const char *name, FILE *file,
                       line_verdict (*take)(void *context, char *line), void *context);

/* What follows `prefix`, or NULL if the text does not begin with it. */
static inline char *after_prefix(char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* An unsigned number of 1, 2, 4 or 8 bytes. */
static inline uint64_t folder_number(const folder *files, const uint8_t *bytes, size_t size) {
  bool is_big_endian = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != files->swaps_bytes;
  uint64_t number = 0;
  if (size == sizeof number) {
    memcpy(&number, bytes, sizeof number);
    return files->swaps_bytes ? __builtin_bswap64(number) : number;
  }
  for (size_t i = 0; i < size; i++)
    number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
  return number;
}

#endif
