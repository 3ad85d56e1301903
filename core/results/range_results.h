/* The part of results.h that is about ranges. */
#ifndef RESULTS_RANGE_RESULTS_H
#define RESULTS_RANGE_RESULTS_H

#include "results/results.h"

/* After the stats: merges the workers' ranges, sorts them, and applies the filters by name. */
bool range_results_finish(struct results *results, failure *error);

#endif
