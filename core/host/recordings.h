/* The folder that `xhost record` makes of a run, as an input. xhost-record(1) specifies it. */
#ifndef HOST_RECORDINGS_H
#define HOST_RECORDINGS_H

#include "base/arena.h"
#include "base/failure.h"
#include "host/host_options.h"

#define RECORDING_LABEL "xhost-recording" /* a file, which begins with the next two */
#define RECORDING_MAGIC "xhost recording "
enum { RECORDING_VERSION = 1 };
#define RECORDING_LOGS "logs"
#define RECORDING_NAMES "names"
#define RECORDING_OBJECTS "objects"

bool is_recording(const char *path);
/* Replaces each recording among the inputs by its logs, and adds its names to the binaries. */
bool recordings_unfold(host_options *options, arena *text, failure *error);

#endif
