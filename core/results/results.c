#include "results/results.h"

#include "results/range_results.h"

bool results_begin(struct results *results, uint32_t wants, unsigned workers, failure *error) {
  if (wants & XH_WANT_ALL_METRICS && !metrics_add_others(&results->metrics, error))
    return false;
  results->measures = calloc(results->metrics.measures.count + 1, sizeof *results->measures);
  results->ranges = calloc(workers, sizeof *results->ranges);
  if (!results->measures || !results->ranges)
    return fail_memory(error);
  return figures_init(&results->plain, wants, results->trace->contents, workers, error);
}

void results_deinit(struct results *results) {
  for (size_t i = 0; results->measures && i < results->metrics.measures.count; i++) {
    stack_counts_deinit(&results->measures[i].stacks);
    figures_deinit(&results->measures[i].weighed);
  }
  for (unsigned worker = 0; results->ranges && worker < results->plain.workers; worker++)
    ranges_deinit(&results->ranges[worker]);
  free(results->measures);
  free(results->ranges);
  figures_deinit(&results->plain);
  metrics_deinit(&results->metrics);
}

bool results_add_stack(struct results *results, uint32_t measure, uint32_t thread,
                       const index_list *frames, amount added, failure *error) {
  stack_counts *stacks = &results->measures[measure].stacks;
  measured_note_period(&results->measures[measure], added);
  thread = results_stack_thread(results, thread);
  uint32_t at = stack_counts_follow(stacks, thread, frames, error);
  if (at == XH_NONE)
    return false;
  amount_add(&stacks->all.items[at].self, added);
  return true;
}

static bool finish_figures(const struct results *results, struct figures *figures, failure *error) {
  return figures_finish(figures, results->lens->keys.symbols, results->lens->keys.threads, error);
}

static bool weigh(struct results *results, uint32_t measure, failure *error) {
  measured *own = &results->measures[measure];
  xh_metric *metric = &results->metrics.measures.items[measure];
  const struct figures *plain = &results->plain;
  if (plain->wants & WANT_ANY_TREE && metric->flags & XH_METRIC_OF_PERIODS && !own->periods_differ)
    metric->flags |= XH_METRIC_UNIFORM;
  bool is_filled = figures_init(&own->weighed, plain->wants, plain->contents, 1, error) &&
                   stack_counts_to_trees(&own->stacks, SUMS_OF_WEIGHTS, &own->weighed.trees, error);
  stack_counts_deinit(&own->stacks);
  return is_filled && finish_figures(results, &own->weighed, error);
}

bool results_finish(struct results *results, failure *error) {
  metric_table *metrics = &results->metrics;
  metrics_settle(metrics);
  if (!stack_counts_to_trees(&results->measures[0].stacks, SUMS_OF_SAMPLES, &results->plain.trees,
                             error))
    return false;
  for (size_t i = 0; i < metrics->listed.count; i++)
    if (metrics->listed.items[i] != PLAIN_METRIC &&
        !weigh(results, metrics->listed.items[i], error))
      return false;
  stack_counts_deinit(&results->measures[0].stacks);
  return metrics_describe(metrics, error) && finish_figures(results, &results->plain, error) &&
         range_results_finish(results, error);
}

xh_array results_metrics(const struct results *results, bool with_others) {
  xh_array metrics = XH_VIEW(results->metrics.descriptions);
  if (metrics.count == 0) // it has not run, as for a plugin that only compares inputs
    return xh_array_of(plain_metric(results->trace->contents), 1, sizeof(xh_metric));
  if (!with_others)
    metrics.count = (uint32_t)xh_least(metrics.count, results->metrics.chosen_count);
  return metrics;
}

const struct figures *results_figures(const struct results *results, uint32_t metric) {
  uint32_t measure = results->measures ? results->metrics.listed.items[metric] : PLAIN_METRIC;
  return measure == PLAIN_METRIC ? &results->plain : &results->measures[measure].weighed;
}
