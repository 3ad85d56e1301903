// What each measure compares, and the statistics that several files share.
#ifndef DIFF_COSTS_H
#define DIFF_COSTS_H

#include "runs.h"
#include <math.h>

static inline unsigned percent_of(measure chosen) {
  return chosen == BY_P99 ? 99 : chosen == BY_P90 ? 90 : 50;
}

// A machine's speed changes within a run, and high percentiles follow its slow spells. Self times
// show those at their 90th percentile; above it, interrupts blur them.
static inline unsigned yardstick_percent(measure chosen) {
  return percent_of(chosen) > 50 ? 90 : 50;
}

// A cost of 0 is below the resolution, not nothing.
double log_cost(const run_set *set, const run *one, size_t name);

// It reorders the values, and skips those that are NaN. NaN if that leaves none.
double median_of(double *values, size_t count);

// In logarithms. `margin` is half of the 95% interval; both are NaN if unknown.
typedef struct shift {
  double size;
  double margin;
} shift;

// From the baseline's values to the candidates'. There is one for each run, perhaps NaN.
shift shift_of(const run_set *set, const double *values, double least_variance);

#endif
