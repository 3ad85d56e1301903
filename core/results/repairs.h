/* Counts each kind of damage that was worked around. Any thread may note one. */
#ifndef RESULTS_REPAIRS_H
#define RESULTS_REPAIRS_H

#include "base/arena.h"
#include "base/failure.h"

#include <pthread.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/vector.h>
#include <xhost/trace.h>

typedef struct repair_log {
  pthread_mutex_t lock;
  XH_VECTOR(xh_repair) kinds; /* by name */
  arena text;
} repair_log;

void repair_log_init(repair_log *log);
bool repair_log_note(repair_log *log, xh_repair repair, failure *error);
void repair_log_deinit(repair_log *log);

/* What messages call the input at this path. */
const char *input_name(const char *path);
/* Puts the input's name and the place in front of a failure. Always false. */
bool fail_at_place(failure *error, const xh_input *input, uint64_t place);

#endif
