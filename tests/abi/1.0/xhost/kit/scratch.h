/* Temporary files without a name, so that nothing is left behind however the run ends. */
#ifndef XHOST_KIT_SCRATCH_H
#define XHOST_KIT_SCRATCH_H

#include <xhost/abi.h>

XH_BEGIN_KIT

/* A message for any failure to use one. It takes xh_scratch_folder() and the cause. */
#define XH_SCRATCH_FAILURE "cannot write a temporary file in %s: %s; set TMPDIR to another folder"

/* $TMPDIR, or /tmp. */
const char *xh_scratch_folder(void);
/* A descriptor for reading and writing, or -1 with errno set. */
int xh_scratch_open(void);

XH_END_KIT
#endif
