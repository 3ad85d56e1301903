#include "target.h"

#include <stdio.h>
#include <string.h>

static bool read_lines(FILE *file, fuzz_target *target) {
  char line[FUZZ_LONGEST_COMMAND];
  target->is_folder = fgets(line, sizeof line, file) && strcmp(line, "folder\n") == 0;
  while (fgets(line, sizeof line, file)) {
    char *newline = strchr(line, '\n');
    if (!newline || target->command_count == FUZZ_MOST_COMMANDS)
      return false;
    *newline = '\0';
    memcpy(target->commands[target->command_count++], line, sizeof line);
  }
  return target->command_count > 0;
}

bool fuzz_target_read(fuzz_target *target) {
  FILE *file = fopen("target", "r");
  bool is_read = file && read_lines(file, target);
  if (file)
    fclose(file);
  if (!is_read)
    fputs("the file `target` is missing or too large; run seeds.py TARGET in this folder\n",
          stderr);
  return is_read;
}
