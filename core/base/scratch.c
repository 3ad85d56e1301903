#include "base/scratch.h"

#include "base/descriptor.h"

#include <errno.h>
#include <string.h>

static bool fail_scratch(failure *error) {
  return fail(error, XH_SCRATCH_FAILURE, xh_scratch_folder(), strerror(errno));
}

int scratch_open(failure *error) {
  int descriptor = xh_scratch_open();
  if (descriptor < 0)
    fail_scratch(error);
  return descriptor;
}

bool scratch_append(int descriptor, const void *bytes, size_t size, failure *error) {
  return descriptor_write(descriptor, bytes, size) || fail_scratch(error);
}
