#ifndef DIFF_SHOW_H
#define DIFF_SHOW_H

#include "judge.h"

typedef struct layout {
  bool is_markdown;
  bool shows_all;
} layout;

// False when memory runs out.
bool write_report(xh_output *out, const judgement *result, layout chosen);
void write_json(xh_output *out, const judgement *result);

// What a function's cost in a run is. It is not escaped.
xh_label measure_of(const run_set *set);
// "+12.5%", "1,500x", or "-" for NaN.
xh_label change_label(double fraction, int decimals);

// The sentences around the tables.
void put_method(xh_output *out, const judgement *result, layout chosen);
void put_conclusion(xh_output *out, const judgement *result, layout chosen);
// A name, which stays text in Markdown too.
void put_name(xh_output *out, const char *name, layout chosen);

static inline size_t candidate_count(const run_set *set) {
  return set->runs.count - set->baseline_count;
}

// Whether a slowdown of the whole run is taken out of the changes.
static inline bool hides_drift(const judgement *result) {
  return result->has_drifted && result->set->measure != BY_CALLS;
}

#endif
