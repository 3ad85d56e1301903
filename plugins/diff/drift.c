// A run's drift is how far its middle function is from that function's cost in all runs. Each has
// one vote, or a large function that regressed would pass for drift.
#include "judge.h"

// What a function must meet to be a yardstick.
typedef struct standard {
  double least_share;
  uint64_t least_calls;
  size_t least_count; // of such functions
} standard;

typedef struct yardstick {
  size_t name;
  double centre; // the mean of its log costs
} yardstick;

struct survey {
  const judgement *result;
  XH_VECTOR(yardstick) yardsticks;
  double *values; // room for one for each run, or each function
};

static double log_yardstick(const run_set *set, size_t index, size_t name) {
  return log(set->runs.items[index].by_name.items[name].yardstick);
}

// NaN if the function is no yardstick.
static double centre_of(const judgement *result, size_t name, standard asked) {
  const run_set *set = result->set;
  const change *both = &result->changes.items[name];
  if (fmax(both->baseline.self_share, both->candidate.self_share) < asked.least_share)
    return NAN;
  double sum = 0;
  for (size_t i = 0; i < set->runs.count; i++) {
    const figures *its = &set->runs.items[i].by_name.items[name];
    if (its->is_off_cpu || its->calls < asked.least_calls)
      return NAN;
    sum += log_yardstick(set, i, name);
  }
  return sum / (double)set->runs.count;
}

static bool meets(struct survey *survey, standard asked) {
  survey->yardsticks.count = 0;
  for (size_t name = 0; name < survey->result->changes.count; name++) {
    yardstick found = {name, centre_of(survey->result, name, asked)};
    if (!isnan(found.centre))
      survey->yardsticks.items[survey->yardsticks.count++] = found;
  }
  return survey->yardsticks.count >= asked.least_count;
}

static shift shift_of_yardstick(const struct survey *survey, size_t index) {
  const run_set *set = survey->result->set;
  for (size_t i = 0; i < set->runs.count; i++)
    survey->values[i] = log_yardstick(set, i, survey->yardsticks.items[index].name);
  return shift_of(set, survey->values, 0);
}

// Two cannot outvote one that regressed, so they must agree, and neither may be shown to be slower.
static bool is_steady_pair(const struct survey *survey) {
  shift first = shift_of_yardstick(survey, 0), second = shift_of_yardstick(survey, 1);
  double limit = log1p(survey->result->limit);
  return fabs(first.size - second.size) < limit && first.size - first.margin < limit &&
         second.size - second.margin < limit;
}

static bool choose_yardsticks(struct survey *survey) {
  const judgement *result = survey->result;
  return meets(survey, (standard){result->least_share, 10, 5}) ||
         meets(survey, (standard){0, 10, 3}) || meets(survey, (standard){0, 1, 3}) ||
         (result->set->measure != BY_SELF && meets(survey, (standard){0, 10, 2}) &&
          is_steady_pair(survey));
}

// Whether most yardsticks are chosen functions or lie under them. False also without memory.
static bool lie_within_chosen(const struct survey *survey) {
  const run_set *set = survey->result->set;
  bool *is_within = calloc(survey->result->changes.count, sizeof *is_within);
  if (!is_within)
    return false;
  for (size_t name = 0; name < survey->result->changes.count; name++)
    is_within[name] = is_named(set, name);
  // Edges are numbered from the callers down, so a second round is rare.
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const edge *ends = set->edges.items; ends < set->edges.items + set->edges.count; ends++)
      if (ends->caller != XH_NONE && is_within[ends->caller] && !is_within[ends->callee])
        has_grown = is_within[ends->callee] = true;
  }
  size_t count = 0;
  for (size_t at = 0; at < survey->yardsticks.count; at++)
    count += is_within[survey->yardsticks.items[at].name];
  free(is_within);
  return 2 * count >= survey->yardsticks.count;
}

bool measure_drifts(judgement *result, double *drifts) {
  const run_set *set = result->set;
  struct survey survey = {
      result, .values = calloc(result->changes.count + set->runs.count, sizeof *survey.values)};
  bool has_room = survey.values && XH_RESERVE(survey.yardsticks, result->changes.count);
  result->drift = NAN;
  if (has_room && choose_yardsticks(&survey)) {
    const yardstick *all = survey.yardsticks.items;
    for (size_t i = 0; i < set->runs.count; i++) {
      for (size_t at = 0; at < survey.yardsticks.count; at++)
        survey.values[at] = log_yardstick(set, i, all[at].name) - all[at].centre;
      drifts[i] = median_of(survey.values, survey.yardsticks.count);
    }
    shift whole = shift_of(set, drifts, 0);
    result->drift = expm1(whole.size);
    result->has_drifted = expm1(whole.size - whole.margin) > result->limit;
    result->may_drift_be_change = result->has_drifted && set->measure != BY_SELF &&
                                  set->measure != BY_CALLS && lie_within_chosen(&survey);
  }
  free(survey.values);
  free(survey.yardsticks.items);
  return has_room;
}
