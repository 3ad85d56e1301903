/* Turns samples into ranges, by the rules in <xhost/results.h>. */
#ifndef RESULTS_RANGES_H
#define RESULTS_RANGES_H

#include "results/range_table.h"

#include <xhost/events.h>

enum { RANGE_KINDS = XH_RANGES_FUNCTIONS + 1, WAITING_STEPS = 64 };

typedef struct range_set {
  range_table kinds[RANGE_KINDS];
  range_table steps; /* runs and branches that are not yet in `kinds` */
  uint64_t times;    /* the count of the sample that is being added */
  size_t waiting_count;
  xh_range waiting[WAITING_STEPS]; /* not yet in `steps` */
} range_set;

/* The sample's branches have the host's own stride. False when memory runs out. */
bool ranges_count_sample(range_set *ranges, const xh_sample *sample);
/* After the last sample. False when memory runs out. */
bool ranges_settle(range_set *ranges);
void ranges_deinit(range_set *ranges);

#endif
