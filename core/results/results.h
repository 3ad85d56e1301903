/* All the shared results of one analysis. Calls are counted into `plain`; sampled stacks and ready
 * results enter here, and any number of inputs add up. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "results/figures.h"
#include "results/lens.h"
#include "results/metrics.h"
#include "results/ranges.h"
#include "results/stack_counts.h"

typedef struct measured {
  stack_counts stacks;
  uint64_t period; /* of the first samples */
  bool periods_differ;
  struct figures weighed; /* filled in at the end */
} measured;

/* Set the first three members and choose the metrics; zero the rest. */
struct results {
  const xh_trace *trace;
  struct lens *lens;
  metric_table metrics;

  struct figures plain; /* in ticks, or in numbers of samples */
  measured *measures;   /* one for each of metrics.measures */
  range_set *ranges;    /* one for each worker; the first has all in the end */
};

bool results_begin(struct results *results, uint32_t wants, unsigned workers, failure *error);
void results_deinit(struct results *results);

/* The thread under which the stacks of a measure keep this one's. */
static inline uint32_t results_stack_thread(const struct results *results, uint32_t thread) {
  return results->plain.trees.is_per_thread ? thread : 0;
}

static inline void measured_note_period(measured *own, amount added) {
  if (!own->period && added.count)
    own->period = added.weight / added.count;
  own->periods_differ |= xh_multiply_saturating(own->period, added.count) != added.weight ||
                         (added.count && !own->period);
}

/* Adds samples that ended on a stack of at least one frame, outermost first. */
bool results_add_stack(struct results *results, uint32_t measure, uint32_t thread,
                       const index_list *frames, amount added, failure *error);

/* As in xh_feed, for the input that the metrics are bound to. A tree of samples has a `metric`, or
 * XH_NONE if its figures are numbers of samples. */
bool results_add_call_tree(struct results *results, uint32_t input, xh_array nodes,
                           clock_change clock, failure *error);
bool results_add_sampled_tree(struct results *results, uint32_t input, uint32_t metric,
                              xh_array nodes, failure *error);
bool results_add_stats(struct results *results, uint32_t which, xh_array rows, clock_change clock,
                       failure *error);
bool results_add_ranges(struct results *results, uint32_t kind, xh_array ranges, failure *error);

bool results_finish(struct results *results, failure *error);

/* These are for afterwards. */
/* Of xh_metric. */
xh_array results_metrics(const struct results *results, bool with_others);
/* `metric` is an index in those. */
const struct figures *results_figures(const struct results *results, uint32_t metric);
xh_array results_ranges(const struct results *results, uint32_t kind);

#endif
