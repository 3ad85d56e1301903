/* Which events' samples are passed on: those that --event names, or else the first event that has
 * samples, with all that count the same thing. */
#ifndef PERF_CHOICE_H
#define PERF_CHOICE_H

#include "perf/events.h"

/* Whether the samples counted so far settle it. */
bool can_choose_events(const event_table *events);

/* Sets `is_chosen`. False after reporting a name that no event has. */
bool choose_events(event_table *events);

/* Once all samples are counted: sets facts, and tells the user what was added up or left out.
 * False after reporting that the chosen events have no samples. */
bool explain_choice(const event_table *events);

#endif
