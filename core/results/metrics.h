/* Which metrics a run measures, and which of each input's they are. */
#ifndef RESULTS_METRICS_H
#define RESULTS_METRICS_H

#include "base/failure.h"
#include "results/lists.h"

#include <xhost/trace.h>

/* In place of a measure: the metric that needs none, which is "time" or "samples". */
#define PLAIN_METRIC XH_NONE

/* A measure is a metric of samples that gets its own results. The first always exists for samples.
 * It is the first that the user chose, or else each input's leading one, and "samples" counts its
 * samples. Set `trace`, and zero the rest. */
typedef struct metric_table {
  const xh_trace *trace;
  XH_VECTOR(xh_metric) measures;
  index_list listed;                 /* measures or PLAIN_METRIC: the chosen, then the others */
  size_t chosen_count;               /* of those */
  XH_VECTOR(xh_metric) descriptions; /* of `listed`, after metrics_describe */
  bool follows_leads;

  /* Of the input that is being read. */
  uint32_t lead;         /* XH_NONE if it has no metrics */
  index_list measure_of; /* by its metrics; XH_NONE for those that are not measured */

  xh_metric other_lead;           /* one that does not add up with the first, if its name is set */
  const xh_input *lead_inputs[2]; /* of those two */
} metric_table;

/* For inputs with these XH_INPUT_*. */
const xh_metric *plain_metric(uint32_t contents);

/* `lists` is of xh_string, each with names between commas. Refuses what an input lacks. */
bool metrics_choose(metric_table *table, xh_array lists, failure *error);
/* Measures also the other metrics that all inputs have. */
bool metrics_add_others(metric_table *table, failure *error);

/* Before an input's samples. It may be called again with another `lead`. */
bool metrics_bind(metric_table *table, const xh_input *input, uint32_t lead, failure *error);
/* After them. */
void metrics_end_input(metric_table *table, const xh_input *input);

/* The measure for one of this input's metrics, or XH_NONE. The metric XH_NONE stands for plain
 * numbers of samples, which are measured only if the input has no leading metric. */
static inline uint32_t metrics_measure_of(const metric_table *table, uint32_t metric) {
  if (metric == XH_NONE)
    return table->lead == XH_NONE && table->follows_leads ? 0 : XH_NONE;
  return metric < table->measure_of.count ? table->measure_of.items[metric] : XH_NONE;
}

/* Settles `listed`: inputs whose leading metrics do not add up are compared by their samples. */
void metrics_settle(metric_table *table);
bool metrics_describe(metric_table *table, failure *error);
void metrics_deinit(metric_table *table);

#endif
