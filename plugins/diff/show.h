#ifndef DIFF_SHOW_H
#define DIFF_SHOW_H

#include "judge.h"

// False when memory runs out.
bool write_text(xh_output *out, const judgement *result, bool shows_all);
void write_markdown(xh_output *out, const judgement *result, bool shows_all);
void write_json(xh_output *out, const judgement *result);

static inline size_t candidate_count(const run_set *set) {
  return set->runs.count - set->baseline_count;
}

#endif
