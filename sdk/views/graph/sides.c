#include <strings.h>
#include <xhost/views/sides.h>
#include <xhost/xhost.h>

xh_side xh_side_of(const xh_host *analysis) {
  const xh_trace *trace = xh_trace_of(analysis);
  return (xh_side){XH_AT(xh_input, trace->inputs, 0)->path, trace->frequency, trace->contents,
                   *xh_metric_of(analysis)};
}

const xh_metric *xh_samples_metric(void) {
  static const xh_metric samples = {sizeof samples, XH_METRIC_SAMPLES, "samples", XH_UNIT_COUNT,
                                    NULL};
  return &samples;
}

// Any two times or sizes compare, but not the counts of different events.
static bool are_alike(const xh_metric *left, const xh_metric *right) {
  return strcmp(left->unit, right->unit) == 0 &&
         (strcmp(left->unit, XH_UNIT_COUNT) != 0 || strcasecmp(left->name, right->name) == 0);
}

// Finds what `one` has and `other` lacks.
static int32_t check_lacks(const xh_host *host, const xh_side *one, const xh_side *other,
                           bool *counts_samples) {
  if (one->contents & ~other->contents & XH_INPUT_SAMPLED)
    return xh_fail(host, "%s has samples and %s has calls, which cannot be compared", one->path,
                   other->path);
  if (!((one->contents | other->contents) & XH_INPUT_SAMPLED) && one->frequency &&
      !other->frequency)
    return xh_fail(host, "%s has no clock frequency, but %s has; give it with --frequency",
                   other->path, one->path);
  if (one->contents & XH_INPUT_SAMPLED && !*counts_samples &&
      ~one->metric.flags & other->metric.flags & XH_METRIC_SAMPLES) {
    xh_report(host, XH_WARNING,
              "%s has %s, but %s has only numbers of samples; so those are compared, which holds "
              "only for one event at one rate",
              one->path, one->metric.name, other->path);
    *counts_samples = true;
  }
  return XH_OK;
}

int32_t xh_check_sides(const xh_host *host, const xh_side *one, const xh_side *other,
                       bool *counts_samples) {
  if (check_lacks(host, one, other, counts_samples) != XH_OK ||
      check_lacks(host, other, one, counts_samples) != XH_OK)
    return XH_FAILED;
  if ((one->metric.flags | other->metric.flags) & XH_METRIC_SAMPLES ||
      are_alike(&one->metric, &other->metric))
    return XH_OK;
  return xh_fail(host,
                 "%s has %s (%s) and %s has %s (%s), which cannot be compared; choose a --metric "
                 "that both have, such as samples",
                 one->path, one->metric.name, one->metric.unit, other->path, other->metric.name,
                 other->metric.unit);
}
