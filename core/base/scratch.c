#include "base/scratch.h"

#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *scratch_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

static bool fail_scratch(failure *error) {
  return fail(error, "cannot write a temporary file in %s: %s; set TMPDIR to another folder",
              scratch_folder(), strerror(errno));
}

int scratch_open(failure *error) {
  char *path;
  if (asprintf(&path, "%s/xhost-XXXXXX", scratch_folder()) < 0) {
    (void)fail_memory(error);
    return -1;
  }
  int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor < 0)
    fail_scratch(error);
  else
    unlink(path);
  free(path);
  return descriptor;
}

bool scratch_append(int descriptor, const void *bytes, size_t size, failure *error) {
  return descriptor_write(descriptor, bytes, size) || fail_scratch(error);
}
