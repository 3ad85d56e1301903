/* With `perf record --call-graph fp,defer` a call chain ends in a cookie. The user's part follows
 * in a record of its own when the thread leaves the kernel, so the thread's samples wait for that.
 */
#ifndef PERF_DEFERRED_H
#define PERF_DEFERRED_H

#include "perf/sample.h"

/* Takes a sample that is ready. False when memory runs out. */
typedef bool sample_taker(void *context, const taken_sample *sample);

/* Zero it, and set the first two fields. */
typedef struct deferred_chains {
  sample_taker *take;
  void *context;
  XH_VECTOR(struct deferring_thread) threads;
  xh_map by_thread_id;
  size_t held_bytes;
} deferred_chains;

/* Each is false when memory runs out. */
bool deferred_submit(deferred_chains *chains, const taken_sample *sample);
/* If the record is too short, only its cursor is changed. */
bool deferred_apply(deferred_chains *chains, const perf_event *event, cursor *body);
/* Passes on the samples that are still waiting. */
bool deferred_finish(deferred_chains *chains);

void deferred_deinit(deferred_chains *chains);

#endif
