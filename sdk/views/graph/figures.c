#include <xhost/kit/write.h>
#include <xhost/trace.h>
#include <xhost/views/figures.h>

uint64_t xh_figure_of(const xh_stats *stats, xh_figure figure) {
  const uint64_t figures[XH_FIGURE_LIMIT] = {
      [XH_FIGURE_COUNT] = stats->count,   [XH_FIGURE_MIN] = stats->min,
      [XH_FIGURE_MEDIAN] = stats->median, [XH_FIGURE_P90] = stats->p90,
      [XH_FIGURE_P99] = stats->p99,       [XH_FIGURE_P999] = stats->p999,
      [XH_FIGURE_MAX] = stats->max,       [XH_FIGURE_SUM] = stats->sum,
      [XH_FIGURE_SELF] = stats->self,     [XH_FIGURE_OUTERMOST] = stats->outermost,
  };
  return figures[figure];
}

uint32_t xh_figure_needs(xh_figure figure) {
  return figure >= XH_FIGURE_MIN && figure <= XH_FIGURE_MAX ? XH_INPUT_DURATIONS : 0;
}

xh_label xh_figure_label(const xh_host *host, const xh_stats *stats, xh_figure figure) {
  xh_label label = {{0}};
  if (figure == XH_FIGURE_COUNT)
    *xh_digits(label.text, stats->count) = '\0';
  else if (figure != XH_FIGURE_NONE)
    label = xh_amount_label(host, xh_figure_of(stats, figure));
  return label;
}

xh_label xh_weighed_figure_label(const xh_host *host, const xh_metric *metric,
                                 const xh_stats *stats, xh_figure figure) {
  return figure > XH_FIGURE_COUNT
             ? xh_metric_label(host, metric, (double)xh_figure_of(stats, figure))
             : xh_figure_label(host, stats, figure);
}

const char *xh_figure_name(xh_figure figure, bool is_sampled) {
  static const char *const names[XH_FIGURE_LIMIT] = {
      "nothing", "calls", "minimum", "median",         "p90", "p99", "p99.9",
      "maximum", "total", "self",    "outermost total"};
  return figure == XH_FIGURE_COUNT && is_sampled ? "number of samples" : names[figure];
}

double xh_figure_in_seconds(const xh_host *host, const xh_stats *stats, xh_figure figure) {
  const xh_trace *trace = xh_trace_of(host);
  bool is_time = figure != XH_FIGURE_COUNT && !(trace->contents & XH_INPUT_SAMPLED);
  double value = (double)xh_figure_of(stats, figure);
  return is_time && trace->frequency ? value / (double)trace->frequency : value;
}

uint64_t xh_time_spent(const xh_stats *stats) {
  return xh_add_saturating(stats->outermost, stats->partial_outermost);
}

xh_stats xh_counted_once(const xh_stats *stats, const xh_stats *callee) {
  xh_stats once = *stats;
  if (xh_is_recursive(stats))
    once.sum = stats == callee ? xh_time_spent(stats) : xh_least(stats->sum, xh_time_spent(callee));
  return once;
}
