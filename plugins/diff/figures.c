// Takes the figures of one run from its analysis.
#include "costs.h"
#include <xhost/views/figures.h>

typedef struct named_stats {
  const xh_stats *stats;
  uint32_t name;
} named_stats;

struct taking {
  run_set *set;
  run *run;
  const xh_host *analysis;
  uint32_t *name_of; // by function
};

static int compare_names(const void *left, const void *right) {
  return XH_COMPARE(((const named_stats *)left)->name, ((const named_stats *)right)->name);
}

static bool add_functions(const struct taking *from) {
  xh_array weighed = xh_weighed_stats(from->analysis, XH_WANT_FUNCTION_STATS);
  xh_array plain = xh_results(from->analysis)->stats(from->analysis, XH_WANT_FUNCTION_STATS);
  run *one = from->run;
  for (uint32_t i = 0; i < weighed.count; i++) {
    const xh_stats *stats = XH_AT(xh_stats, weighed, i);
    const char *text = xh_name_of(from->analysis, stats->function);
    uint32_t name = xh_strings_number(&from->set->names, text, strlen(text));
    if (name == XH_NONE || !XH_EXTEND(one->by_name, (size_t)name + 1))
      return false;
    from->name_of[stats->function] = name;
    const xh_function *function = xh_function_of(from->analysis, stats->function);
    uint64_t self_samples = XH_AT(xh_stats, plain, i)->self;
    figures *its = &one->by_name.items[name];
    its->is_present = true;
    its->is_off_cpu = function->flags & XH_FUNCTION_OFF_CPU;
    its->calls += stats->count;
    its->entries += stats->count + stats->partial_count;
    xh_add_to(&its->self, stats->self);
    xh_add_to(&its->sum, stats->sum);
    xh_add_to(&its->total, stats->outermost);
    xh_add_to(&its->spent, xh_time_spent(stats));
    xh_add_to(&its->self_samples, self_samples);
    one->has_names |= function->symbol != NULL;
    one->self += its->is_off_cpu ? 0 : (double)stats->self;
    one->self_samples += its->is_off_cpu ? 0 : (double)self_samples;
  }
  return true;
}

static bool add_edges(const struct taking *from) {
  run_set *set = from->set;
  XH_EACH (xh_stats, stats, xh_weighed_stats(from->analysis, XH_WANT_EDGE_STATS)) {
    edge ends = {stats->caller ? from->name_of[stats->caller] : XH_NONE,
                 from->name_of[stats->function]};
    uint32_t number = xh_map_number(&set->edge_numbers, xh_pair_key(ends.caller, ends.callee));
    if (number == XH_NONE || (number == set->edges.count && !XH_PUSH(set->edges, ends)) ||
        !XH_EXTEND(from->run->by_edge, (size_t)number + 1))
      return false;
    from->run->by_edge.items[number].entries += stats->count + stats->partial_count;
    xh_add_to(&from->run->by_edge.items[number].spent, xh_time_spent(stats));
  }
  return true;
}

static uint64_t rank_at(uint64_t count, unsigned percent) {
  return count / 100 * percent + count % 100 * percent / 100;
}

static void take_self_times(measure chosen, const xh_stats *stats, figures *its) {
  its->self_percentile = xh_value_at_rank(stats, rank_at(stats->count, yardstick_percent(chosen)));
}

// The rank of the true percentile among the calls is binomial, so the durations one deviation of
// that to either side show how well it is known: badly where they rise steeply.
static void take_durations(measure chosen, const xh_stats *stats, figures *its) {
  double odds = percent_of(chosen) / 100.0;
  uint64_t rank = rank_at(stats->count, percent_of(chosen));
  uint64_t reach = (uint64_t)ceil(sqrt((double)stats->count * odds * (1 - odds)));
  double low = (double)xh_value_at_rank(stats, rank - xh_least(rank, reach));
  double high = (double)xh_value_at_rank(stats, rank + reach);
  its->percentile = xh_value_at_rank(stats, rank);
  its->percentile_error = log((high + 1) / (low + 1)) / 2;
}

typedef void taker(measure chosen, const xh_stats *stats, figures *its);

// Functions that share a name cannot be told apart between builds, so their calls are pooled.
static bool pool(const struct taking *from, const named_stats *group, size_t count, taker *take) {
  XH_VECTOR(xh_value_count) values = {0};
  bool has_room = true;
  for (size_t i = 0; count > 1 && i < count; i++)
    XH_EACH (xh_value_count, value, group[i].stats->values)
      has_room = has_room && XH_PUSH(values, *value);
  XH_SORT(values, xh_compare_values);
  figures *its = &from->run->by_name.items[group->name];
  xh_stats all = {.count = its->calls, .values = XH_VIEW(values)};
  take(from->set->measure, count == 1 ? group->stats : &all, its);
  free(values.items);
  return has_room;
}

static bool add_percentiles(const struct taking *from, uint32_t which, taker *take) {
  XH_VECTOR(named_stats) rows = {0};
  bool has_room = true;
  XH_EACH (xh_stats, stats, xh_weighed_stats(from->analysis, which))
    has_room = has_room && XH_PUSH(rows, (named_stats){stats, from->name_of[stats->function]});
  XH_SORT(rows, compare_names);
  for (size_t first = 0, end = 0; has_room && first < rows.count; first = end) {
    while (end < rows.count && rows.items[end].name == rows.items[first].name)
      end++;
    has_room = pool(from, rows.items + first, end - first, take);
  }
  free(rows.items);
  return has_room;
}

// A trace does not show a wait. But a function that joins threads has a few long calls of self time
// alone, within the length of the run, while other functions run beside it.
static void find_waiters(const struct taking *from) {
  const xh_trace *trace = xh_trace_of(from->analysis);
  uint32_t threads = xh_traces(from->analysis)->thread_count(from->analysis);
  double length = (double)(trace->last_time - trace->first_time);
  figures *first = from->run->by_name.items, *end = first + from->run->by_name.count;
  for (figures *its = first; threads > 1 && its < end; its++) {
    double self = (double)its->self, others = 0;
    if (its->calls > threads || self < length / 4 || self > length ||
        from->run->self - length < self / 2)
      continue;
    // Of two such functions, the longer waits for the shorter.
    for (const figures *other = first; other < end; other++)
      others += other->self < its->self || other->calls > threads ? (double)other->self : 0;
    its->waits = others >= self / 2;
  }
}

bool keep_figures(run_set *set, run *one, const xh_host *analysis) {
  struct taking from = {set, one, analysis,
                        calloc(xh_symbols(analysis)->function_limit(analysis), sizeof(uint32_t))};
  bool is_kept = from.name_of && add_functions(&from);
  if (is_kept && !(one->side.contents & XH_INPUT_SAMPLED)) {
    is_kept = add_edges(&from) && add_percentiles(&from, XH_WANT_SELF_STATS, take_self_times) &&
              add_percentiles(&from, XH_WANT_FUNCTION_STATS, take_durations);
    find_waiters(&from);
  }
  free(from.name_of);
  return is_kept;
}
