#include "costs.h"

// A cost of fewer ticks or samples is too coarse to show drift.
enum { LEAST_YARDSTICK_COST = 10 };

// A few runs can agree by luck, so a single call is never taken to be steadier than this.
static const double ONE_CALL_NOISE = 0.07;

static void measure_samples(const run_set *set, figures *its) {
  if (set->counts_samples) {
    its->self = its->self_samples;
    its->total = its->calls;
  }
  bool is_total = set->measure == BY_TOTAL;
  its->cost = (double)(is_total ? its->total : its->self);
  its->least_variance = 1 / fmax(1, (double)(is_total ? its->calls : its->self_samples));
  its->yardstick = its->self_samples < LEAST_YARDSTICK_COST ? NAN : (double)its->self;
}

static void measure_times(const run_set *set, const run *one, figures *its) {
  bool has_durations = set->contents & XH_INPUT_DURATIONS;
  double calls = (double)its->calls, unit = unit_of(set, one);
  double self = has_durations ? (double)its->self_percentile : (double)its->self / calls;
  double duration = has_durations ? (double)its->percentile : (double)its->sum / calls;
  its->cost = unit * (set->measure == BY_SELF ? self : duration);
  its->yardstick = self < (double)LEAST_YARDSTICK_COST ? NAN : unit * self;
  // Only the calls beyond a high percentile bear witness to it.
  double witnesses = calls * (100 - percent_of(set->measure)) / 50;
  its->least_variance = ONE_CALL_NOISE * ONE_CALL_NOISE / fmax(1, witnesses);
  if (percent_of(set->measure) > 50)
    its->least_variance = fmax(its->least_variance, pow(its->percentile_error, 2));
}

bool measure_costs(run_set *set) {
  for (run *one = set->runs.items; one < set->runs.items + set->runs.count; one++) {
    if (!XH_EXTEND(one->by_name, set->names.texts.count) ||
        !XH_EXTEND(one->by_edge, set->edges.count))
      return false;
    if (set->counts_samples)
      one->self = one->self_samples;
    for (figures *its = one->by_name.items; its < one->by_name.items + one->by_name.count; its++) {
      if (its->calls == 0)
        its->cost = its->least_variance = its->yardstick = NAN;
      else if (is_sampled(set))
        measure_samples(set, its);
      else
        measure_times(set, one, its);
    }
  }
  return set->measure != BY_CALLS || measure_call_rates(set);
}

double log_cost(const run_set *set, const run *one, size_t name) {
  double cost = one->by_name.items[name].cost;
  double least = is_sampled(set) ? one->self / one->self_samples : unit_of(set, one);
  return log(cost == 0 ? least / 2 : cost);
}

static int compare_doubles(const void *left, const void *right) {
  return XH_COMPARE(*(const double *)left, *(const double *)right);
}

double median_of(double *values, size_t count) {
  size_t known = 0;
  for (size_t i = 0; i < count; i++)
    if (!isnan(values[i]))
      values[known++] = values[i];
  if (known == 0)
    return NAN;
  qsort(values, known, sizeof *values, compare_doubles);
  return (values[(known - 1) / 2] + values[known / 2]) / 2;
}

typedef struct moments {
  double count, mean, squares; // the squares are of the distances from the mean
} moments;

static moments moments_of(const double *values, span runs) {
  moments sum = {0};
  for (size_t i = runs.first; i < runs.end; i++) {
    if (isnan(values[i]))
      continue;
    double distance = values[i] - sum.mean;
    sum.mean += distance / ++sum.count;
    sum.squares += distance * (values[i] - sum.mean);
  }
  return sum;
}

// Student's t at 97.5%. Past the table, the series is within 0.5% of it.
static double t_quantile(double freedom) {
  static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571};
  return freedom <= 5 ? table[(size_t)freedom - 1] : 1.96 + (2.372 + 2.823 / freedom) / freedom;
}

shift shift_of(const run_set *set, const double *values, double least_variance) {
  moments before = moments_of(values, baseline_of(set));
  moments after = moments_of(values, candidate_of(set));
  double freedom = before.count + after.count - 2;
  if (before.count == 0 || after.count == 0)
    return (shift){NAN, NAN};
  if (freedom == 0)
    return (shift){after.mean - before.mean, NAN};
  double variance = fmax((before.squares + after.squares) / freedom, least_variance);
  return (shift){after.mean - before.mean,
                 t_quantile(freedom) * sqrt(variance * (1 / before.count + 1 / after.count))};
}
