// Decides which functions changed. The manual describes the method.
#ifndef DIFF_JUDGE_H
#define DIFF_JUDGE_H

#include "costs.h"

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
  double calls; // or the samples that passed through
  double cost;  // what is compared; NaN if no run has a whole call
  double self;
  double total;
  double self_samples;
  double self_share;
  double share; // of the self time or the total time, as suits the measure
} side;

// Changes are fractions, such as 0.1 for 10% slower, or NaN if unknown.
typedef struct change {
  const char *name;
  verdict verdict;
  bool waits;
  side baseline;
  side candidate;
  double raw;
  double estimate; // without the drift
  double low;      // its 95% interval
  double high;
} change;

// A function that one of its callers now calls more often.
typedef struct extra_calls {
  const char *name;
  const char *caller;
  double before; // per call of the caller
  double after;
  double cost;   // how much longer they make the caller, as a fraction
  double weight; // their share of the whole run
} extra_calls;

typedef struct judgement {
  const run_set *set;
  double limit;
  double least_share;
  // The results.
  double drift;
  bool has_drifted;         // slower past the limit, by its whole interval
  bool may_drift_be_change; // it was measured on what the chosen functions' own time consists of
  size_t counts[VERDICT_COUNT];
  XH_VECTOR(change) changes;          // by verdict, and then the weightiest first
  XH_VECTOR(extra_calls) extra_calls; // the weightiest first
} judgement;

// Set the first three fields, and zero the rest. False when memory runs out.
bool judge(judgement *result);
void judgement_deinit(judgement *result);

// Steps of that, while the changes are still by name. `drifts` has one for each run; they stay 0 if
// the drift is unknown.
bool measure_drifts(judgement *result, double *drifts);
bool find_extra_calls(judgement *result);

static inline const char *verdict_word(verdict which) {
  static const char *const words[VERDICT_COUNT] = {"slower", "faster",  "inconclusive", "same",
                                                   "added",  "removed", "negligible"};
  return words[which];
}

#endif
