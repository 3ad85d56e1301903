/* libFuzzer's way in. XHOST_FUZZ_TARGET names the target. */
#include "driver.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *target;
static struct loader loader;

// libFuzzer follows only the code that is loaded by now.
int LLVMFuzzerInitialize(int *count, char ***words) {
  (void)count, (void)words;
  const char *name = getenv("XHOST_FUZZ_TARGET");
  target = name ? fuzz_target_named(name) : NULL;
  if (target && fuzz_load_plugins(&plugins))
    return 0;
  fputs("XHOST_FUZZ_TARGET must name a target of tests/fuzz/targets.c\n", stderr);
  exit(2);
}

// The size chooses the command, so that a finding is a plain file that xhost itself can be given.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!fuzz_store(target, bytes, size))
    abort();
  fuzz_run(&plugins, target->commands[size % fuzz_command_count(target)]);
  return 0;
}
