/* libFuzzer's way in. It runs in a folder that seeds.py has filled. */
#include "driver.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static fuzz_target target;
static struct loader loader;

// libFuzzer follows only the code that is loaded by now.
int LLVMFuzzerInitialize(int *count, char ***words) {
  (void)count, (void)words;
  if (fuzz_target_read(&target) && fuzz_load_plugins(&loader))
    return 0;
  exit(2);
}

// The size chooses the command, so that a finding is a plain file that xhost itself can be given.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!fuzz_store(&target, bytes, size))
    abort();
  fuzz_run(&loader, target.commands[size % target.command_count]);
  return 0;
}
