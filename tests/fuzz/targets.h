/* What can be fuzzed: for each parser, the command lines that lead through it. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* In place of a command. Running a config file would load the code and write the files it names. */
#define FUZZ_READ_CONFIG "read the config file"

typedef struct fuzz_target {
  const char *name;
  bool is_folder; /* the bytes are several files; see driver.c */
  /* Ended by NULL. They name the bytes `input`, and seeds.py makes the other files. */
  const char *const *commands;
} fuzz_target;

/* NULL if there is none of this name. */
const fuzz_target *fuzz_target_named(const char *name);
size_t fuzz_command_count(const fuzz_target *target);

#endif
