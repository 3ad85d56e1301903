// Costs are compared as logarithms, in which a run's drift is one term to subtract.
#include "judge.h"
#include <math.h>

// A cost of fewer ticks or samples is too coarse to show drift.
enum { LEAST_YARDSTICK_COST = 10, LEAST_YARDSTICKS = 3 };

// A few runs can agree by luck, so a single call is never taken to be steadier than this.
static const double ONE_CALL_NOISE = 0.07;

typedef struct judging {
  const run_set *set;
  double *drifts; // by run
  double *values; // room for one value for each run, or each function
} judging;

static int compare_doubles(const void *left, const void *right) {
  return XH_COMPARE(*(const double *)left, *(const double *)right);
}

static double median_of(double *values, size_t count) {
  if (count == 0)
    return NAN;
  qsort(values, count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// One of the run's ticks, or a sample, in the common unit.
static double unit_of(const run_set *set, const run *one) {
  return one->frequency && !is_sampled(set) ? (double)set->frequency / (double)one->frequency : 1;
}

// The figures of a function in a run. Each is NaN if the run does not have it.
typedef double figure(const run_set *set, const run *one, figures its);

static double calls_of(const run_set *set, const run *one, figures its) {
  (void)one;
  return its.is_present && !is_sampled(set) ? (double)its.calls : NAN;
}

static double self_of(const run_set *set, const run *one, figures its) {
  return its.is_present ? (double)its.self * unit_of(set, one) : NAN;
}

static double share_of(const run_set *set, const run *one, figures its) {
  (void)set;
  return !its.is_present ? NAN : its.self && !its.is_off_cpu ? (double)its.self / one->self : 0;
}

static double cost_of(const run_set *set, const run *one, figures its) {
  if (its.calls == 0)
    return NAN;
  if (is_sampled(set))
    return (double)its.self;
  return set->contents & XH_INPUT_DURATIONS ? (double)its.median * unit_of(set, one)
                                            : self_of(set, one, its) / (double)its.calls;
}

// A cost of 0 is below the clock's resolution, not nothing.
static double log_cost(const run_set *set, size_t index, size_t name) {
  const run *one = &set->runs.items[index];
  double cost = cost_of(set, one, figures_in(one, name));
  return log(cost == 0 ? unit_of(set, one) / 2 : cost);
}

typedef struct span {
  size_t first, end;
} span;

static span baseline_of(const run_set *set) { return (span){0, set->baseline_count}; }
static span candidate_of(const run_set *set) {
  return (span){set->baseline_count, set->runs.count};
}

static double median_figure(const judging *self, span runs, size_t name, figure *get) {
  size_t count = 0;
  for (size_t i = runs.first; i < runs.end; i++) {
    const run *one = &self->set->runs.items[i];
    self->values[count] = get(self->set, one, figures_in(one, name));
    count += isnan(self->values[count]) ? 0 : 1;
  }
  return median_of(self->values, count);
}

static side side_of(const judging *self, span runs, size_t name) {
  side made = {.calls = median_figure(self, runs, name, calls_of),
               .cost = median_figure(self, runs, name, cost_of),
               .self = median_figure(self, runs, name, self_of),
               .share = median_figure(self, runs, name, share_of)};
  for (size_t i = runs.first; i < runs.end; i++)
    made.runs += figures_in(&self->set->runs.items[i], name).is_present;
  return made;
}

static double larger_share(const change *its) {
  return fmax(its->baseline.share, its->candidate.share);
}

// What a function must meet to measure drift by.
typedef struct standard {
  double least_share;
  uint64_t least_calls;
  size_t least_count; // of such functions
} standard;

// The mean over all runs of the function's log cost, or NaN if it is no yardstick.
static double yardstick_centre(const judgement *result, size_t name, standard asked) {
  const run_set *set = result->set;
  if (larger_share(&result->changes.items[name]) < asked.least_share)
    return NAN;
  double sum = 0;
  for (size_t i = 0; i < set->runs.count; i++) {
    const run *one = &set->runs.items[i];
    figures its = figures_in(one, name);
    if (its.is_off_cpu || its.calls < asked.least_calls ||
        cost_of(set, one, its) < (double)LEAST_YARDSTICK_COST * unit_of(set, one))
      return NAN;
    sum += log_cost(set, i, name);
  }
  return sum / (double)set->runs.count;
}

// A run's drift is how far its middle function is from that function's cost in all runs. Each has
// one vote, or a large function that regressed would pass for drift.
static bool measure_drifts(const judging *self, const judgement *result, double *centres) {
  const standard standards[] = {
      {result->least_share, 10, 5}, {0, 10, LEAST_YARDSTICKS}, {0, 1, LEAST_YARDSTICKS}};
  for (size_t level = 0; level < sizeof standards / sizeof *standards; level++) {
    size_t count = 0;
    for (size_t name = 0; name < result->changes.count; name++) {
      centres[name] = yardstick_centre(result, name, standards[level]);
      count += isnan(centres[name]) ? 0 : 1;
    }
    if (count < standards[level].least_count)
      continue;
    for (size_t i = 0; i < self->set->runs.count; i++) {
      count = 0;
      for (size_t name = 0; name < result->changes.count; name++)
        if (!isnan(centres[name]))
          self->values[count++] = log_cost(self->set, i, name) - centres[name];
      self->drifts[i] = median_of(self->values, count);
    }
    return true;
  }
  return false;
}

typedef struct moments {
  double count, mean, squares; // the squares are of the distances from the mean
} moments;

static moments moments_of(const judging *self, span runs, size_t name) {
  moments sum = {0};
  for (size_t i = runs.first; i < runs.end; i++) {
    double value = log_cost(self->set, i, name) - self->drifts[i];
    if (isnan(value))
      continue;
    double distance = value - sum.mean;
    sum.mean += distance / ++sum.count;
    sum.squares += distance * (value - sum.mean);
  }
  return sum;
}

// Student's t at 97.5%. Past the table, the series is within 0.5% of it.
static double t_quantile(double freedom) {
  static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571};
  return freedom <= 5 ? table[(size_t)freedom - 1] : 1.96 + (2.372 + 2.823 / freedom) / freedom;
}

// The variance of one run's log cost that its number of calls or samples implies.
static double least_variance(const run_set *set, const change *its) {
  if (is_sampled(set))
    return 1 / fmax(1, fmin(its->baseline.cost, its->candidate.cost));
  return ONE_CALL_NOISE * ONE_CALL_NOISE / fmax(1, fmin(its->baseline.calls, its->candidate.calls));
}

// Runs may agree on a median that is still a tick off.
static double resolution(const run_set *set, const change *its) {
  double tick = 0;
  for (size_t i = 0; set->contents & XH_INPUT_DURATIONS && i < set->runs.count; i++)
    tick = fmax(tick, unit_of(set, &set->runs.items[i]));
  return tick > 0 ? log1p(tick / fmax(tick / 2, fmin(its->baseline.cost, its->candidate.cost))) : 0;
}

static void estimate(const judging *self, size_t name, change *its) {
  moments before = moments_of(self, baseline_of(self->set), name);
  moments after = moments_of(self, candidate_of(self->set), name);
  double freedom = before.count + after.count - 2;
  double difference = before.count > 0 && after.count > 0 ? after.mean - before.mean : NAN;
  double margin = NAN;
  if (freedom > 0 && !isnan(difference)) {
    double variance =
        fmax((before.squares + after.squares) / freedom, least_variance(self->set, its));
    margin = t_quantile(freedom) * sqrt(variance * (1 / before.count + 1 / after.count)) +
             resolution(self->set, its);
  }
  its->raw = its->baseline.cost > 0 ? its->candidate.cost / its->baseline.cost - 1 : NAN;
  its->estimate = expm1(difference);
  its->low = expm1(difference - margin);
  its->high = expm1(difference + margin);
}

static verdict verdict_of(const judgement *result, const change *its) {
  if (its->baseline.runs == 0 || its->candidate.runs == 0)
    return its->baseline.runs ? REMOVED : ADDED;
  if (larger_share(its) < result->least_share || larger_share(its) == 0)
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

static int compare_changes(const void *left_item, const void *right_item) {
  const change *left = left_item, *right = right_item;
  if (left->verdict != right->verdict)
    return XH_COMPARE(left->verdict, right->verdict);
  // Rounded, since the last bits depend on the order of the runs.
  int order = XH_COMPARE(round(weight_of(right) * 1e9), round(weight_of(left) * 1e9));
  return order ? order : strcmp(left->name, right->name);
}

static double mean_drift(const judging *self, span runs) {
  double sum = 0;
  for (size_t i = runs.first; i < runs.end; i++)
    sum += self->drifts[i];
  return sum / (double)(runs.end - runs.first);
}

bool judge(judgement *result) {
  const run_set *set = result->set;
  size_t name_count = set->names.texts.count, run_count = set->runs.count;
  double *centres = calloc(2 * (name_count + run_count), sizeof *centres);
  if (!centres || !XH_EXTEND(result->changes, name_count)) {
    free(centres);
    return false;
  }
  judging self = {set, centres + name_count, centres + name_count + run_count};
  for (size_t name = 0; name < name_count; name++)
    result->changes.items[name] = (change){.name = set->names.texts.items[name].bytes,
                                           .baseline = side_of(&self, baseline_of(set), name),
                                           .candidate = side_of(&self, candidate_of(set), name)};
  result->drift = NAN;
  if (measure_drifts(&self, result, centres))
    result->drift =
        expm1(mean_drift(&self, candidate_of(set)) - mean_drift(&self, baseline_of(set)));
  for (size_t name = 0; name < name_count; name++) {
    change *its = &result->changes.items[name];
    estimate(&self, name, its);
    its->verdict = verdict_of(result, its);
    result->counts[its->verdict]++;
  }
  XH_SORT(result->changes, compare_changes);
  free(centres);
  return true;
}
