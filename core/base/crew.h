/* Runs one task on several threads. */
#ifndef BASE_CREW_H
#define BASE_CREW_H

#include "base/failure.h"

typedef bool (*crew_task)(void *context, unsigned worker, failure *error);

/* Calls `task` once for each worker number below `workers`, and waits for all. Number 0 runs on
 * this thread, and so does any other for which no thread can be had, afterwards. */
bool crew_run(unsigned workers, crew_task task, void *context, failure *error);

/* How many processors this process may use. */
unsigned usable_processors(void);

#endif
