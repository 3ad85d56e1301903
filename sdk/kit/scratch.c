#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

const char *xh_scratch_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

int xh_scratch_open(void) {
  char *path;
  if (asprintf(&path, "%s/xhost-XXXXXX", xh_scratch_folder()) < 0)
    return -1;
  int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor >= 0)
    unlink(path);
  free(path);
  return descriptor;
}
