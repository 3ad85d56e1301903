/* The host's side of xh_output. */
#ifndef HOST_OUTPUT_H
#define HOST_OUTPUT_H

#include "base/failure.h"

#include <xhost/output.h>

typedef struct output_file {
  xh_output stream; /* first, so that the stream leads back here */
  int descriptor;
  int error_number;
  char *path;
  char *target; /* these two are NULL for a pipe or device, which is written directly */
  char *temporary;
  char buffer[];
} output_file;

/* "-" is standard output. */
output_file *output_open(const char *path, failure *error);

/* False if a write has failed. */
bool output_check(const output_file *file, failure *error);
/* Whether it failed only because nobody reads the pipe any more. */
bool output_lost_its_reader(const output_file *file);

/* Writes out what is buffered, and closes the file. */
bool output_complete(output_file *file, failure *error);
/* Puts a completed file in its place. */
bool output_publish(output_file *file, failure *error);
/* Removes the file unless it was published. */
void output_destroy(output_file *file);

#endif
