/* Decides which stages a pass needs. Each function is false when memory runs out. */
#ifndef RUN_STAGE_PLAN_H
#define RUN_STAGE_PLAN_H

#include "run/pipeline.h"
#include "run/stages.h"

/* Set `pass`, and zero the rest. */
typedef struct stage_plan {
  struct pass *pass;
  XH_VECTOR(delivery) deliveries; /* one for each subscriber; never moved once stages point here */
  stage_list stages;
} stage_plan;

static inline bool is_time_ordered(const subscriber *who) {
  return who->wants & XH_WANT_TIME_ORDER && who->wants & (XH_WANT_RECORDS | XH_WANT_CALLS);
}

/* Also tells the pass what they want. `subscribers` is of `subscriber`. */
bool plan_deliveries(stage_plan *plan, xh_array subscribers);
/* These replace the stages: by those for the pass's input, or for its merge into time order. */
bool plan_reading(stage_plan *plan);
bool plan_merge(stage_plan *plan, record_form form);
void stage_plan_deinit(stage_plan *plan);

#endif
