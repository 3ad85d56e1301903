/* Runs a plan in a child process, so that a crash or a hang is a finding and not the end. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "host/plan.h"

#include <xhost/kit/write.h>

typedef struct trial {
  const char *name;
  const char *advice; /* if its outcome differs from the plain run's */
  const char *jobs;
  unsigned disguises;
  bool has_twin; /* a second instance in the same process */
} trial;

typedef struct outcome {
  int status; /* the exit status, if `signal` is 0 */
  int signal;
  xh_buffer output;
  xh_buffer errors;
} outcome;

typedef struct subject {
  struct plan *wanted; /* its first step is the plugin */
  struct loader *plugins;
  const char *input; /* a built-in one; NULL to take the plan's */
  /* Set in the child when its trial is over. It must then return this from `main`. */
  bool is_child;
  int child_status;
} subject;

/* False after a failure, and in the child. Deinit the outcome in any case. */
bool trial_run(const trial *conditions, subject *tested, outcome *result, failure *error);
void outcome_deinit(outcome *result);

#endif
