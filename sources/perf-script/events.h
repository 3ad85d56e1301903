/* Each event is a metric. The host must know them before the pass, so they are taken from the
 * start of the text. */
#ifndef PERF_SCRIPT_EVENTS_H
#define PERF_SCRIPT_EVENTS_H

#include "line.h"

enum { LOOK_AHEAD = 4 << 20 };

typedef struct script_event {
  uint32_t metric; /* XH_NONE if it came too late to be one */
  bool is_wanted;
  uint64_t count;
} script_event;

/* Zero it. */
typedef struct event_table {
  xh_strings names; /* as printed; empty for samples that name no event */
  XH_VECTOR(script_event) all;
  bool has_metrics;
  uint32_t unseen_wish; /* the metric for an --event that the start lacks, or XH_NONE */
  bool has_periods;     /* set it before the metrics are declared */
} event_table;

/* In `open`: adds the metrics of the events that were found so far. */
void events_declare(event_table *events, const xh_feed *feed);
/* In the first `read`. */
void events_choose(event_table *events, const xh_feed *feed);
/* NULL after reporting why. Valid until the next call. */
script_event *events_find(event_table *events, const xh_feed *feed, xh_text name);
/* Says which samples were left out. */
void events_review(const event_table *events, const xh_feed *feed, bool is_empty);
void events_deinit(event_table *events);

#endif
