/* Goes through a recording's records in time order, so that each sample meets the mappings of its
 * own moment. */
#ifndef PERF_REPLAY_H
#define PERF_REPLAY_H

#include "perf/batch.h"
#include "perf/off_cpu.h"
#include "perf/queue.h"

typedef struct replayer {
  event_table events;
  struct machine machine;
  counter_table counters;
  deferred_chains deferred;
  wait_tracker waits;
  bool needs_callers;
  bool tracks_waits;
  bool is_big_endian;
  sample_batch *batch;   /* that of the worker which is reading */
  weight_list weights;   /* of one sample */
  stack_census census;   /* of the stacks that need no unwinding */
  uint64_t unused_count; /* of samples that are in no wanted metric */
  uint64_t last_sample_time;
  uint64_t last_change_time; /* of a mapping, fork or name */
} replayer;

/* It must be zeroed, and must not move afterwards. */
void replayer_init(replayer *replay, const xh_feed *feed);

/* Each is false after reporting why. */
bool replay_record(replayer *replay, const queued_record *queued);
/* Adds the samples that still wait for something to the batch. */
bool replay_finish(replayer *replay, uint64_t last_time);

void replayer_deinit(replayer *replay);

#endif
