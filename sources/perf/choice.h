/* Which metric leads: that of the events that --event names, or else that of the first event that
 * has samples, with all that count the same thing. */
#ifndef PERF_CHOICE_H
#define PERF_CHOICE_H

#include "perf/events.h"

/* Sets `is_wished`. False after reporting a name that no event has. */
bool mark_wished_events(event_table *events);

/* Whether the samples counted so far settle it. */
bool can_choose_events(const event_table *events);

/* Tells the host which metric leads, and sets each event's `wanted`. */
void choose_events(event_table *events);

/* Once all samples are counted: sets facts, and tells the user what was added up or left out.
 * `other_metric` is a wanted one that is of no event, or NULL. False after reporting that the
 * chosen events have no samples. */
bool explain_choice(event_table *events, const char *other_metric);

#endif
