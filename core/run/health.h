/* What the user should know about the inputs before trusting a result. */
#ifndef RUN_HEALTH_H
#define RUN_HEALTH_H

#include "run/analysis.h"

/* Looks at an input's first calls for signs of the XRay runtime's default threshold. */
typedef struct threshold_watch {
  uint64_t calls;
  uint64_t short_calls;
} threshold_watch;

void threshold_watch_take(threshold_watch *watch, const call_list *calls, uint64_t frequency);
bool threshold_watch_is_alarmed(const threshold_watch *watch);
void warn_of_threshold(const xh_input *input);

/* One line for all repairs, and one that names the first calls that were left open. */
void summarise_repairs(const analysis *study, const pairer *pairs);

/* Warns if the sampled inputs differ in their fact "event". */
void warn_of_mixed_events(const analysis *study);

#endif
