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

/* Looks for signs that XRay's basic mode has reached its default max_stack_depth. A call without an
 * exit stays on the runtime's stack, so exceptions and longjmp fill it too, and then for good. */
typedef struct depth_watch {
  XH_VECTOR(uint32_t) stuck_calls; /* by thread */
  uint64_t stuck_total;
  uint64_t calls;
  uint32_t at_limit;   /* of the first calls */
  uint32_t past_limit; /* by one level; the runtime lets a few through */
} depth_watch;

/* False when memory runs out. */
bool depth_watch_take(depth_watch *watch, const call_list *calls, const pairer *pairs);
/* Warns if there is cause, and empties the watch. */
void depth_watch_conclude(depth_watch *watch, const xh_input *input);

void warn_of_empty_window(const xh_trace *trace, time_window window);

/* One line for all repairs, and one that names the first calls that were left open. */
void summarise_repairs(const analysis *study, const pairer *pairs);

/* Warns if the sampled inputs differ in their fact "event". */
void warn_of_mixed_events(const analysis *study);

#endif
