/* What is fuzzed: the command lines that lead through one parser. They name the bytes `input`. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>

/* In place of a command. Running a config file would load the code and write the files it names. */
#define FUZZ_READ_CONFIG "read the config file"

enum { FUZZ_MOST_COMMANDS = 64, FUZZ_LONGEST_COMMAND = 200 };

typedef struct fuzz_target {
  bool is_folder; /* the bytes are several files; see driver.c */
  size_t command_count;
  char commands[FUZZ_MOST_COMMANDS][FUZZ_LONGEST_COMMAND];
} fuzz_target;

/* Reads the file `target` that seeds.py leaves in the current folder: a line with "file" or
 * "folder", then a command a line. False, with a message, if it is missing or past the limits. */
bool fuzz_target_read(fuzz_target *target);

#endif
