/* Decodes samples into a batch for the host. */
#ifndef PERF_SAMPLE_H
#define PERF_SAMPLE_H

#include "perf/machine.h"
#include "perf/weights.h"

/* Workers take turns to read, and each turn drags this buffer from one core's cache to another's.
 * So it is small, and is passed on many times in a turn. */
enum {
  BATCHES_IN_READ = 64,
  BATCH_SAMPLES = XH_BATCH_SIZE / BATCHES_IN_READ,
  BATCH_FRAMES = 512,
  BATCH_BRANCHES = 512,
  MOST_WORDS_IN_RECORD = 8192, /* room for one more sample, however full the batch is */
};

typedef struct sample_batch {
  size_t sample_count;
  size_t frame_count;
  size_t branch_count;
  size_t weightless_count;
  weight_list weights;
  counter_table counters;
  xh_sample samples[BATCH_SAMPLES];
  xh_address frames[BATCH_FRAMES + MOST_WORDS_IN_RECORD];
  xh_branch branches[BATCH_BRANCHES + MOST_WORDS_IN_RECORD / 3];
} sample_batch;

static inline bool sample_batch_is_full(const sample_batch *batch) {
  return batch->sample_count == BATCH_SAMPLES || batch->frame_count >= BATCH_FRAMES ||
         batch->branch_count >= BATCH_BRANCHES;
}

/* The batch must not be full. If the record is too short, only its cursor is changed. False after
 * reporting why. */
bool sample_batch_add(sample_batch *batch, machine *state, event_table *events,
                      const perf_event *event, perf_record *record);

/* Passes the samples on, and empties the batch. */
void sample_batch_flush(sample_batch *batch, const xh_feed *feed);
void sample_batch_destroy(sample_batch *batch);

#endif
