/* What the flame plugin's writers share. Each is false when memory runs out. */
#ifndef FLAME_H
#define FLAME_H

#include "sampled.h"

#include <xhost/kit/walk.h>
#include <xhost/views/caption.h>
#include <xhost/xhost.h>

typedef struct profile {
  const xh_host *host;
  const xh_trace *trace;
  xh_output *out;
  const char *title;
  uint32_t tree;                // XH_WANT_TREE or XH_WANT_THREAD_TREES
  uint64_t depth;               // 0 for all levels
  xh_array nodes;               // of the first metric, cut to that depth
  const sampled_stacks *stacks; // NULL unless single samples were counted
  xh_caption caption;
} profile;

bool write_svg(const profile *calls);
bool write_speedscope(const profile *calls);
bool write_pprof(const profile *calls);

static inline bool is_sampled(const profile *calls) {
  return calls->trace->contents & XH_INPUT_SAMPLED;
}

/* A node on the last level that was kept stands for all below it. */
static inline uint64_t samples_ending_at(const xh_node *node) {
  return node->first_child == XH_NONE ? node->count : node->leaf_count;
}

/* Other programs know no ticks, so times leave as nanoseconds if there is a clock. */
static inline const char *exported_unit(const profile *calls, const xh_metric *metric) {
  return xh_metric_frequency(calls->host, metric) ? XH_UNIT_NANOSECONDS : metric->unit;
}

/* `frequency` is the metric's. Give it running totals, so that rounding errors do not add up. */
static inline uint64_t exported_amount(uint64_t amount, uint64_t frequency) {
  return frequency ? xh_rescale(amount, frequency, 1000000000) : amount;
}

#endif
