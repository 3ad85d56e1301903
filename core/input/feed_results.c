/* The feed's metrics and ready results. */
#include "input/feed.h"

#include "base/limits.h"
#include "base/sized.h"

static uint32_t add_metric(const xh_feed *feed, const xh_metric *given) {
  input_state *state = state_of(feed);
  xh_metric metric;
  copy_sized(&metric, sizeof metric, given, given->size);
  if (!reader_of(feed)->format || !metric.name || !metric.unit)
    return xh_feed_refuse(feed, XH_NO_PLACE, "its source must add metrics in `open`, with units");
  if (reader_of(feed)->metric_count == MAX_METRICS)
    return xh_feed_refuse(feed, XH_NO_PLACE, "it has over %d metrics", MAX_METRICS);
  if (state->was_opened)
    return reader_of(feed)->metric_count++;
  metric = (xh_metric){sizeof metric, metric.flags & XH_METRIC_OF_PERIODS,
                       feed->keep_text(feed, metric.name), feed->keep_text(feed, metric.unit),
                       metric.aliases ? feed->keep_text(feed, metric.aliases) : NULL};
  if (!metric.name || !metric.unit || !XH_PUSH(state->metrics, metric))
    return xh_feed_no_memory(feed);
  input_of(feed)->metrics = XH_VIEW(state->metrics);
  return reader_of(feed)->metric_count++;
}

static void lead_metric(const xh_feed *feed, uint32_t metric) {
  state_of(feed)->lead = metric;
  if (!reader_of(feed)->format)
    IN_INPUT(feed, metrics_bind(&set_of(feed)->results->metrics, input_of(feed), metric, error));
}

static uint32_t wants_metric(const xh_feed *feed, uint32_t metric) {
  if (reader_of(feed)->format)
    return false;
  // The zero of --from and --to must not move with --metric.
  if (reader_of(feed)->is_muted)
    return metric == state_of(feed)->lead;
  return metrics_measure_of(&set_of(feed)->results->metrics, metric) != XH_NONE;
}

// Ready results go straight into the shared ones, which is safe while no events are on their way.
static bool takes_results(const xh_feed *feed, xh_array results) {
  struct reader *reader = reader_of(feed);
  if (feed_has_events(feed))
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source passed on both events and ready results");
  reader->has_content |= results.count > 0;
  return feed_piece(feed) && !reader->is_muted;
}

// Of the figures in ready results. Counts of samples are no ticks.
static clock_change figure_clock(const xh_feed *feed) {
  return input_of(feed)->contents & XH_INPUT_SAMPLED
             ? (clock_change){0}
             : inputs_clock(set_of(feed), reader_of(feed)->index);
}

static void add_weighed_tree(const xh_feed *feed, uint32_t metric, xh_array nodes) {
  if (takes_results(feed, nodes))
    IN_INPUT(feed, results_add_sampled_tree(set_of(feed)->results, reader_of(feed)->index, metric,
                                            nodes, error));
}

static void add_tree(const xh_feed *feed, xh_array nodes) {
  if (input_of(feed)->contents & XH_INPUT_SAMPLED)
    add_weighed_tree(feed, XH_NONE, nodes);
  else if (takes_results(feed, nodes))
    IN_INPUT(feed, results_add_call_tree(set_of(feed)->results, reader_of(feed)->index, nodes,
                                         figure_clock(feed), error));
}

static void add_stats(const xh_feed *feed, uint32_t which, xh_array stats) {
  if (takes_results(feed, stats))
    IN_INPUT(feed,
             results_add_stats(set_of(feed)->results, which, stats, figure_clock(feed), error));
}

static void add_span(const xh_feed *feed, uint64_t calls, uint64_t first_time, uint64_t last_time) {
  struct reader *reader = reader_of(feed);
  if (reader->is_muted)
    return;
  reader->has_content = true; // a summary of a trace that was filtered to nothing is still whole
  xh_add_to(&reader->set->trace.calls, calls);
  if (last_time)
    inputs_note_times(reader->set, reader->index, (time_window){first_time, last_time});
}

static void add_ranges(const xh_feed *feed, uint32_t kind, xh_array ranges) {
  if (takes_results(feed, ranges))
    IN_INPUT(feed, results_add_ranges(set_of(feed)->results, kind, ranges, error));
}

void feed_offer_results(xh_feed *feed) {
  feed->add_metric = add_metric;
  feed->lead_metric = lead_metric;
  feed->wants_metric = wants_metric;
  feed->add_tree = add_tree;
  feed->add_weighed_tree = add_weighed_tree;
  feed->add_stats = add_stats;
  feed->add_span = add_span;
  feed->add_ranges = add_ranges;
}
