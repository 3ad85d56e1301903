// Costs are compared as logarithms, in which a run's drift is one term to subtract.
#include "judge.h"

struct judging {
  const run_set *set;
  double *drifts; // by run
  double *values; // room for one for each run
};

// A figure of a function in a run that has it.
typedef double figure(const run_set *set, const run *one, const figures *its);

static double calls_of(const run_set *set, const run *one, const figures *its) {
  (void)set, (void)one;
  return (double)its->calls;
}

static double cost_of(const run_set *set, const run *one, const figures *its) {
  (void)set, (void)one;
  return its->cost;
}

static double self_samples_of(const run_set *set, const run *one, const figures *its) {
  (void)set, (void)one;
  return (double)its->self_samples;
}

static double least_variance_of(const run_set *set, const run *one, const figures *its) {
  (void)set, (void)one;
  return its->least_variance;
}

static double self_of(const run_set *set, const run *one, const figures *its) {
  return (double)its->self * unit_of(set, one);
}

static double total_of(const run_set *set, const run *one, const figures *its) {
  return (double)its->total * unit_of(set, one);
}

static double self_share_of(const run_set *set, const run *one, const figures *its) {
  (void)set;
  return its->self && !its->is_off_cpu ? (double)its->self / one->self : 0;
}

// Under an open call of itself, a function has self time but no total.
static double share_of(const run_set *set, const run *one, const figures *its) {
  double self = self_share_of(set, one, its);
  bool takes_total = set->measure != BY_SELF && its->total && !its->is_off_cpu;
  return takes_total ? fmax(self, fmin(1, (double)its->total / one->self)) : self;
}

static double median_figure(const struct judging *self, span runs, size_t name, figure *get) {
  for (size_t i = runs.first; i < runs.end; i++) {
    const run *one = &self->set->runs.items[i];
    const figures *its = &one->by_name.items[name];
    self->values[i - runs.first] = its->is_present ? get(self->set, one, its) : NAN;
  }
  return median_of(self->values, runs.end - runs.first);
}

static side side_of(const struct judging *self, span runs, size_t name) {
  side made = {.calls = median_figure(self, runs, name, calls_of),
               .cost = median_figure(self, runs, name, cost_of),
               .self = median_figure(self, runs, name, self_of),
               .total = median_figure(self, runs, name, total_of),
               .self_samples = median_figure(self, runs, name, self_samples_of),
               .self_share = median_figure(self, runs, name, self_share_of),
               .share = median_figure(self, runs, name, share_of)};
  for (size_t i = runs.first; i < runs.end; i++)
    made.runs += self->set->runs.items[i].by_name.items[name].is_present;
  return made;
}

static bool waits_in_most_runs(const run_set *set, size_t name) {
  size_t count = 0;
  for (size_t i = 0; i < set->runs.count; i++)
    count += set->runs.items[i].by_name.items[name].waits;
  return 2 * count > set->runs.count;
}

static double larger_share(const change *its) {
  return fmax(its->baseline.share, its->candidate.share);
}

// Runs may agree on a percentile that is still a tick off.
static double resolution(const run_set *set, const change *its) {
  if (!(set->contents & XH_INPUT_DURATIONS) || set->measure == BY_CALLS)
    return 0;
  double tick = 0;
  for (size_t i = 0; i < set->runs.count; i++)
    tick = fmax(tick, unit_of(set, &set->runs.items[i]));
  return log1p(tick / fmax(tick / 2, fmin(its->baseline.cost, its->candidate.cost)));
}

static void estimate(const struct judging *self, size_t name, change *its) {
  const run_set *set = self->set;
  double least_variance = fmax(median_figure(self, baseline_of(set), name, least_variance_of),
                               median_figure(self, candidate_of(set), name, least_variance_of));
  for (size_t i = 0; i < set->runs.count; i++)
    self->values[i] =
        log_cost(set, &set->runs.items[i], name) - (set->measure == BY_CALLS ? 0 : self->drifts[i]);
  shift found = shift_of(set, self->values, least_variance);
  found.margin += resolution(set, its);
  its->raw = its->baseline.cost > 0 ? its->candidate.cost / its->baseline.cost - 1 : NAN;
  its->estimate = expm1(found.size);
  its->low = expm1(found.size - found.margin);
  its->high = expm1(found.size + found.margin);
}

static verdict verdict_of(const judgement *result, const change *its) {
  if (its->baseline.runs == 0 || its->candidate.runs == 0)
    return its->baseline.runs ? REMOVED : ADDED;
  if (!result->set->wanted.count &&
      (larger_share(its) < result->least_share || larger_share(its) == 0))
    return NEGLIGIBLE;
  if (its->low > result->limit)
    return SLOWER;
  if (its->high < 1 / (1 + result->limit) - 1)
    return FASTER;
  return its->high <= result->limit ? SAME : INCONCLUSIVE;
}

static double weight_of(const change *its) {
  bool has_changed = its->verdict <= INCONCLUSIVE && !isnan(its->estimate);
  return larger_share(its) * (has_changed ? fabs(log1p(its->estimate)) : 1);
}

// A function that waits only repeats what others did, so it comes after all that were judged.
static unsigned group_of(const change *its) {
  return its->waits && its->verdict <= SAME ? 2 * SAME + 1 : 2 * its->verdict;
}

static int compare_changes(const void *left_item, const void *right_item) {
  const change *left = left_item, *right = right_item;
  if (group_of(left) != group_of(right))
    return XH_COMPARE(group_of(left), group_of(right));
  // Rounded, since the last bits depend on the order of the runs.
  int order = XH_COMPARE(round(weight_of(right) * 1e9), round(weight_of(left) * 1e9));
  return order ? order : strcmp(left->name, right->name);
}

static bool judge_all(const struct judging *self, judgement *result) {
  const run_set *set = result->set;
  for (size_t name = 0; name < result->changes.count; name++)
    result->changes.items[name] = (change){.name = set->names.texts.items[name].bytes,
                                           .waits = waits_in_most_runs(set, name),
                                           .baseline = side_of(self, baseline_of(set), name),
                                           .candidate = side_of(self, candidate_of(set), name)};
  if (!measure_drifts(result, self->drifts) || !find_extra_calls(result))
    return false;
  size_t kept = 0;
  for (size_t name = 0; name < result->changes.count; name++) {
    if (set->wanted.count && !is_named(set, name))
      continue;
    change its = result->changes.items[name];
    estimate(self, name, &its);
    if (result->may_drift_be_change)
      its.high = fmax(its.high, its.raw);
    its.verdict = verdict_of(result, &its);
    result->counts[its.verdict]++;
    result->changes.items[kept++] = its;
  }
  result->changes.count = kept;
  XH_SORT(result->changes, compare_changes);
  return true;
}

bool judge(judgement *result) {
  const run_set *set = result->set;
  double *room = calloc(2 * set->runs.count, sizeof *room);
  bool is_judged = room && XH_EXTEND(result->changes, set->names.texts.count) &&
                   judge_all(&(struct judging){set, room, room + set->runs.count}, result);
  free(room);
  return is_judged;
}

void judgement_deinit(judgement *result) {
  free(result->changes.items);
  free(result->extra_calls.items);
}
