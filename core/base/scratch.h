/* Temporary files without a name, so that nothing is left behind however the run ends. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include "base/failure.h"

#include <xhost/kit/scratch.h>

/* A descriptor, or -1. */
int scratch_open(failure *error);
bool scratch_append(int descriptor, const void *bytes, size_t size, failure *error);

#endif
