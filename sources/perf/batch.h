/* Samples as the host takes them: with translated addresses. Each worker has a batch of its own.
 *
 * Samples with copies of their stacks are added in input order, and unwound out of it. A batch
 * keeps what they need alive until it is cleared. */
#ifndef PERF_BATCH_H
#define PERF_BATCH_H

#include "perf/machine.h"
#include "perf/sample.h"
#include "perf/unwinder.h"
#include "perf/weights.h"

/* A zeroed one is empty. Until it is passed on, its samples' arrays have only their counts. */
typedef struct sample_batch {
  XH_VECTOR(xh_sample) samples;
  address_list frames;
  XH_VECTOR(xh_branch) branches;
  weight_list weights;
  XH_VECTOR(unwind_job) jobs;
  size_t copied_bytes; /* that the jobs hold */
  address_list whole_chain;
} sample_batch;

/* In input order. False when memory runs out. */
bool batch_add(sample_batch *batch, machine *state, const taken_sample *sample);
void batch_clear(sample_batch *batch, translator *addresses);
void batch_deinit(sample_batch *batch, translator *addresses);

/* Unwinds the stacks, and gives the samples to the feed. False after reporting why. */
bool batch_pass_on(sample_batch *batch, unwinder *worker, const xh_feed *feed);

#endif
