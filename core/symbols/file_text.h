/* The bytes of a map or listing, and the pieces of its lines. */
#ifndef SYMBOLS_FILE_TEXT_H
#define SYMBOLS_FILE_TEXT_H

#include "base/failure.h"

#include <xhost/kit/vector.h>

/* A NUL follows the bytes, after the first read. */
typedef struct file_text {
  XH_VECTOR(char) bytes;
  bool is_whole;
} file_text;

/* Reads on, for some kilobytes or up to the end. */
bool file_text_read_block(file_text *text, int descriptor, failure *error);
bool file_text_read_rest(file_text *text, int descriptor, failure *error);

/* A descriptor for a regular file that xhost found by itself, or -1. No output will replace it. */
int open_found_file(const char *path);

static inline char *skip_blanks(char *text) {
  while (*text == ' ' || *text == '\t')
    text++;
  return text;
}

/* Cuts off the next line, without the blanks around it. */
char *cut_line(char **text);
/* Takes a number in hex, with or without "0x", and the blanks that must follow it. */
bool take_hex(char **text, uint64_t *number);

#endif
