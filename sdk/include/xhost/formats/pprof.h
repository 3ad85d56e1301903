/* What xhost's pprof files say beyond pprof's own format, so that they read back as they were. */
#ifndef XHOST_FORMATS_PPROF_H
#define XHOST_FORMATS_PPROF_H

#include <xhost/abi.h>

/* A label that holds the thread, as in "5" or "4:5". */
#define XH_PPROF_THREAD_LABEL "thread"

/* A comment: the inlined frames were no frames of the run that wrote the file. */
#define XH_PPROF_ADDED_INLINES "# xhost added the inlined frames, and shows them with --inline"

#endif
