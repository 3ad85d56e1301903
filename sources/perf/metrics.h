/* The metrics of a recording. Each sums the periods of a set of events: of all that count the same
 * thing; of those among them that have one name; or of those that --event names. */
#ifndef PERF_METRICS_H
#define PERF_METRICS_H

#include "perf/events.h"

/* Adds them to the feed, and sets each event's `metrics`. The events of --event must be marked.
 * False after reporting why. */
bool declare_metrics(event_table *events);

#endif
