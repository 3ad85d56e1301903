/* The kernel's notes in perf-cpuN.dat: when each thread was switched out, and what it was called.
 */
#ifndef UFTRACE_SWITCHES_H
#define UFTRACE_SWITCHES_H

#include "recording.h"

typedef struct context_switch {
  uint64_t time;
  bool is_out;
} context_switch;

typedef struct task_history {
  XH_VECTOR(context_switch) switches; // by time
  uint64_t name_time;
  char name[17]; // its last; empty if unknown
} task_history;

/* `histories` has a zeroed item for each task. False after reporting why. */
bool switches_read(const recording *data, task_history *histories);

#endif
