// Decides which functions changed. The manual describes the method.
#ifndef DIFF_JUDGE_H
#define DIFF_JUDGE_H

#include "runs.h"

// In the order in which they are listed.
typedef enum verdict {
  SLOWER,
  FASTER,
  INCONCLUSIVE,
  SAME,
  ADDED,
  REMOVED,
  NEGLIGIBLE,
  VERDICT_COUNT
} verdict;

// The median over those of a side's runs that have the function. Times are ticks of
// run_set.frequency.
typedef struct side {
  size_t runs;
  double calls;
  double cost; // what is compared; NaN if no run has a whole call
  double self;
  double share;
} side;

// Changes are fractions, such as 0.1 for 10% slower, or NaN if unknown.
typedef struct change {
  const char *name;
  verdict verdict;
  side baseline;
  side candidate;
  double raw;
  double estimate; // without the drift
  double low;      // its 95% interval
  double high;
} change;

typedef struct judgement {
  const run_set *set;
  double limit;
  double least_share;
  // The results.
  double drift;
  size_t counts[VERDICT_COUNT];
  XH_VECTOR(change) changes; // by verdict, and then the weightiest first
} judgement;

// Set the first three fields, and zero the rest. False when memory runs out.
bool judge(judgement *result);

static inline bool is_sampled(const run_set *set) { return set->contents & XH_INPUT_SAMPLED; }

// What a function's cost in a run is.
static inline const char *measure_of(const run_set *set) {
  return is_sampled(set)                      ? "self samples"
         : set->contents & XH_INPUT_DURATIONS ? "median self time per call"
                                              : "mean self time per call";
}

static inline const char *verdict_word(verdict which) {
  static const char *const words[VERDICT_COUNT] = {"slower", "faster",  "inconclusive", "same",
                                                   "added",  "removed", "negligible"};
  return words[which];
}

#endif
