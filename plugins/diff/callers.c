// How often functions are called, per call of their callers.
#include "judge.h"

// The root is called once in a run.
static double entries_of(const run *one, uint32_t name) {
  return name == XH_NONE ? 1 : (double)one->by_name.items[name].entries;
}

static double entries_in(const run_set *set, span runs, uint32_t name) {
  double sum = 0;
  for (size_t i = runs.first; i < runs.end; i++)
    sum += entries_of(&set->runs.items[i], name);
  return sum;
}

// What a function's callers on both sides add up to, over all runs.
typedef struct demand {
  double calls_made;   // to the function
  double caller_calls; // of them
} demand;

// A function's rate is all its calls over those of its callers. If it has several, each caller's
// calls count by how much that one uses it: else a busy caller that seldom needs it would set the
// rate. Callers that one side lacks are not divided by, so inlining a wrapper changes nothing.
bool measure_call_rates(run_set *set) {
  size_t name_count = set->names.texts.count, run_count = set->runs.count;
  demand *demands = calloc(name_count, sizeof *demands);
  if (!demands)
    return false;
  for (size_t i = 0; i < run_count; i++)
    for (size_t name = 0; name < name_count; name++)
      set->runs.items[i].by_name.items[name].cost = 0; // first the calls that its callers imply
  for (size_t number = 0; number < set->edges.count; number++) {
    edge ends = set->edges.items[number];
    double before = entries_in(set, baseline_of(set), ends.caller);
    double after = entries_in(set, candidate_of(set), ends.caller), made = 0;
    if (ends.caller == ends.callee || before == 0 || after == 0)
      continue;
    for (size_t i = 0; i < run_count; i++)
      made += (double)set->runs.items[i].by_edge.items[number].entries;
    demands[ends.callee].calls_made += made;
    demands[ends.callee].caller_calls += before + after;
    for (run *one = set->runs.items; one < set->runs.items + run_count; one++)
      one->by_name.items[ends.callee].cost +=
          made / (before + after) * entries_of(one, ends.caller);
  }
  for (size_t i = 0; i < run_count; i++)
    for (size_t name = 0; name < name_count; name++) {
      figures *its = &set->runs.items[i].by_name.items[name];
      double entries = (double)its->entries;
      its->cost = its->cost > 0 && entries > 0
                      ? entries / its->cost * demands[name].calls_made / demands[name].caller_calls
                      : NAN;
      its->least_variance = 1e-12; // counts are exact, but for rounding
    }
  free(demands);
  return true;
}

typedef struct rates {
  double least, median, most; // NaN if no run has the caller
} rates;

static double rate_in(const run_set *set, const run *one, size_t number) {
  double callers = entries_of(one, set->edges.items[number].caller);
  return callers > 0 ? (double)one->by_edge.items[number].entries / callers : NAN;
}

static rates rates_of(const run_set *set, span runs, size_t number, double *room) {
  rates found = {NAN, NAN, NAN};
  for (size_t i = runs.first; i < runs.end; i++) {
    double rate = room[i - runs.first] = rate_in(set, &set->runs.items[i], number);
    found.least = fmin(found.least, rate);
    found.most = fmax(found.most, rate);
  }
  found.median = median_of(room, runs.end - runs.first);
  return found;
}

// The extra calls' share of the caller's time, or of the whole run. It is taken within each new
// run, so drift has no part in it.
static double extra_share(const run_set *set, size_t number, double old_rate, uint32_t whole,
                          double *room) {
  span runs = candidate_of(set);
  for (size_t i = runs.first; i < runs.end; i++) {
    const run *one = &set->runs.items[i];
    double extra =
        (double)one->by_edge.items[number].spent * (1 - old_rate / rate_in(set, one, number));
    room[i - runs.first] =
        extra / (whole == XH_NONE ? one->self : (double)one->by_name.items[whole].spent);
  }
  return median_of(room, runs.end - runs.first);
}

static bool consider_edge(judgement *result, size_t number, double *room) {
  const run_set *set = result->set;
  edge ends = set->edges.items[number];
  if (ends.caller == XH_NONE)
    return true;
  rates before = rates_of(set, baseline_of(set), number, room);
  rates after = rates_of(set, candidate_of(set), number, room);
  const change *callee = &result->changes.items[ends.callee];
  // A new edge may only stand for calls that went through an inlined function before.
  if (!(after.least > before.most * (1 + result->limit)) ||
      (before.median == 0 &&
       !(callee->candidate.calls > callee->baseline.calls * (1 + result->limit))))
    return true;
  double share = extra_share(set, number, before.median, ends.caller, room);
  extra_calls found = {.name = callee->name,
                       .caller = result->changes.items[ends.caller].name,
                       .before = before.median,
                       .after = after.median,
                       .cost = share < 1 ? share / (1 - share) : NAN,
                       .weight = extra_share(set, number, before.median, XH_NONE, room)};
  bool matters = (found.weight > 0 && found.weight >= result->least_share) ||
                 is_named(set, ends.caller) || is_named(set, ends.callee);
  return !matters || XH_PUSH(result->extra_calls, found);
}

static int compare_extra_calls(const void *left_item, const void *right_item) {
  const extra_calls *left = left_item, *right = right_item;
  int order = XH_COMPARE(fmax(0, right->weight), fmax(0, left->weight));
  order = order ? order : strcmp(left->name, right->name);
  return order ? order : strcmp(left->caller, right->caller);
}

bool find_extra_calls(judgement *result) {
  double *room = calloc(result->set->runs.count, sizeof *room);
  bool has_room = room;
  for (size_t number = 0; has_room && number < result->set->edges.count; number++)
    has_room = consider_edge(result, number, room);
  free(room);
  XH_SORT(result->extra_calls, compare_extra_calls);
  return has_room;
}
