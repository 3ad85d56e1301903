/* What the user should know about the inputs before trusting a result. */
#ifndef RUN_HEALTH_H
#define RUN_HEALTH_H

#include "run/analysis.h"

void warn_of_empty_window(const xh_trace *trace, time_window window);

/* Says how many inputs' notes were not shown. */
void summarise_notes(const input_set *set);

/* One line for all repairs, and one that names the first calls that were left open. */
void summarise_repairs(const input_set *set, const struct pairer *pairer);

/* Warns if the sampled inputs differ in their fact "event". */
void warn_of_mixed_events(const xh_trace *trace);

#endif
