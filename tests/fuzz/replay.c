/* usage: fuzz-replay FILE...      in a folder that seeds.py has filled
 * Runs each of the target's commands on each file, and prints a line for each: the exit status and
 * the command. It needs no libFuzzer. */
#include "driver.h"

#include <stdio.h>

enum { LARGEST_FILE = 1 << 20 };

static bool store_copy(const fuzz_target *target, const char *path) {
  static char bytes[LARGEST_FILE];
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  size_t size = fread(bytes, 1, sizeof bytes, file);
  bool is_whole = feof(file);
  fclose(file);
  return is_whole && fuzz_store(target, bytes, size);
}

static bool replay(struct loader *loader, const fuzz_target *target, const char *path) {
  fprintf(stderr, "replaying %s\n", path);
  if (!store_copy(target, path))
    return false;
  for (size_t i = 0; i < target->command_count; i++)
    printf("%d %s\n", fuzz_run(loader, target->commands[i]), target->commands[i]);
  return true;
}

int main(int count, char **words) {
  fuzz_target target = {0};
  struct loader loader = {0};
  bool is_good = fuzz_target_read(&target) && fuzz_load_plugins(&loader);
  for (int i = 1; is_good && i < count; i++)
    is_good = replay(&loader, &target, words[i]);
  loader_deinit(&loader);
  return !is_good;
}
