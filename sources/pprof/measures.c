#include "measures.h"

#include <strings.h>
#include <xhost/kit/unit_names.h>

enum { MOST_MEASURES = 256 };

static bool is_named(const profile_tables *tables, const Pprof__Measure *measure, uint64_t name) {
  return name && strcmp(string_at(tables, measure->name), string_at(tables, name)) == 0;
}

static column declare(const profile_tables *tables, const xh_feed *feed,
                      const Pprof__Measure *measure) {
  const Pprof__Measure *period = tables->profile->period_measure;
  const char *name = string_at(tables, measure->name);
  xh_metric metric = {
      .size = sizeof metric,
      .flags = period && is_named(tables, measure, period->name) ? XH_METRIC_OF_PERIODS : 0,
      .name = *name ? name : "value"};
  uint64_t scale = xh_usual_unit(string_at(tables, measure->unit), &metric.unit);
  // "samples" is the host's name for their number.
  if (strcasecmp(name, "samples") == 0)
    metric.name = strcmp(metric.unit, XH_UNIT_COUNT) == 0 ? NULL : metric.unit;
  return (column){.name = name,
                  .scale = scale,
                  .metric = metric.name ? feed->add_metric(feed, &metric) : XH_NONE};
}

bool measures_declare(measure_list *measures, const profile_tables *tables, const xh_feed *feed) {
  const Pprof__Profile *profile = tables->profile;
  if (profile->n_measures == 0 || profile->n_measures > MOST_MEASURES)
    return xh_feed_refuse(feed, XH_NO_PLACE, "it has %zu sample types, and needs from 1 to %d",
                          profile->n_measures, MOST_MEASURES);
  measures->count_column = XH_NONE;
  measures->default_column = (uint32_t)profile->n_measures - 1;
  for (uint32_t i = 0; i < profile->n_measures; i++) {
    if (!XH_PUSH(measures->columns, declare(tables, feed, profile->measures[i])))
      return xh_feed_no_memory(feed);
    if (measures->columns.items[i].metric == XH_NONE)
      measures->count_column = i;
    if (is_named(tables, profile->measures[i], profile->default_measure))
      measures->default_column = i;
  }
  feed->lead_metric(feed, measures->columns.items[measures->default_column].metric);
  return true;
}

void measures_choose(measure_list *measures, const xh_feed *feed) {
  for (size_t i = 0; i < measures->columns.count; i++) {
    column *own = &measures->columns.items[i];
    own->is_wanted = own->metric == XH_NONE ? i == measures->default_column
                                            : feed->wants_metric(feed, own->metric);
  }
}
