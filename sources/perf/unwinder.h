/* Finds the callers in a copy of a stack. Each worker has an unwinder of its own. */
#ifndef PERF_UNWINDER_H
#define PERF_UNWINDER_H

#include "perf/spaces.h"
#include "perf/unfinished.h"
#include "perf/unwind_tables.h"
#include "perf/user_copy.h"

typedef XH_VECTOR(xh_address) address_list;

/* All that unwinding needs of a sample. It owns its shares of `copy` and `space`. */
typedef struct unwind_job {
  uint64_t registers; /* perf_event.user_registers */
  user_copy copy;
  address_space space;
  uint64_t place;
  size_t sample; /* its index in the batch */
  bool is_in_kernel;
} unwind_job;

/* Zero it, and set the first three fields. */
typedef struct unwinder {
  shared_files *files;
  unwind_tables *tables;
  machine_name machine;
  stack_census census;
  uint8_t *buffer;
  XH_VECTOR(xh_map) by_module; /* indexes in `rules`, by address */
  XH_VECTOR(const unwind_rule *) rules;
  xh_map by_rule;
  span_cache spans;
} unwinder;

/* Appends the user's frames as xh_sample.chain has them, and counts how the stack ended. False
 * after reporting why. */
bool unwind(unwinder *worker, const xh_feed *feed, const unwind_job *job, address_list *chain,
            bool *is_finished);

void unwinder_deinit(unwinder *worker);

#endif
