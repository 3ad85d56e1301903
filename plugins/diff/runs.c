#include "runs.h"

enum { NANOSECONDS = 1000000000 };

typedef struct named_stats {
  const xh_stats *stats;
  uint32_t name;
} named_stats;

static int compare_names(const void *left, const void *right) {
  return XH_COMPARE(((const named_stats *)left)->name, ((const named_stats *)right)->name);
}

// Functions that share a name cannot be told apart between builds, so their calls are pooled.
static bool pool(const named_stats *group, size_t count, figures *pooled) {
  XH_VECTOR(xh_value_count) values = {0};
  bool has_room = true;
  for (size_t i = 0; i < count; i++) {
    const xh_stats *stats = group[i].stats;
    pooled->calls += stats->count;
    pooled->self = xh_add_saturating(pooled->self, stats->self);
    XH_EACH (xh_value_count, value, stats->values)
      has_room = has_room && (count == 1 || XH_PUSH(values, *value));
  }
  XH_SORT(values, xh_compare_values);
  xh_stats all = {.count = pooled->calls, .values = XH_VIEW(values)};
  pooled->median = count == 1 ? group->stats->median : xh_value_at_rank(&all, all.count / 2);
  pooled->is_present = true;
  free(values.items);
  return has_room;
}

static bool keep_figures(run_set *set, run *one, const xh_host *analysis, named_stats *all) {
  size_t count = 0;
  xh_array by_function = xh_results(analysis)->stats(analysis, XH_WANT_SELF_STATS);
  XH_EACH (xh_stats, stats, by_function) {
    const char *name = xh_name_of(analysis, stats->function);
    const xh_function *function = xh_function_of(analysis, stats->function);
    uint32_t number = xh_strings_number(&set->names, name, strlen(name));
    if (number == XH_NONE || !XH_EXTEND(one->by_name, (size_t)number + 1))
      return false;
    all[count++] = (named_stats){stats, number};
    one->by_name.items[number].is_off_cpu = function->flags & XH_FUNCTION_OFF_CPU;
    one->has_names |= function->symbol != NULL;
    one->self += function->flags & XH_FUNCTION_OFF_CPU ? 0 : (double)stats->self;
  }
  qsort(all, count, sizeof *all, compare_names);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && all[end].name == all[first].name)
      end++;
    if (!pool(all + first, end - first, &one->by_name.items[all[first].name]))
      return false;
  }
  return true;
}

static int32_t keep_run(run_set *set, const char *path, const xh_host *analysis) {
  const xh_trace *trace = xh_trace_of(analysis);
  size_t count = xh_results(analysis)->stats(analysis, XH_WANT_SELF_STATS).count;
  if (count == 0)
    return xh_fail(set->host, "%s has no calls to compare", path);
  named_stats *all = calloc(count, sizeof *all);
  run one = {.path = path, .frequency = trace->frequency, .contents = trace->contents};
  bool is_kept = all && keep_figures(set, &one, analysis, all) && XH_PUSH(set->runs, one);
  if (!is_kept)
    free(one.by_name.items);
  free(all);
  return is_kept ? XH_OK : xh_out_of_memory(set->host);
}

int32_t runs_add(run_set *set, const char *path, xh_array binaries) {
  const xh_compare_service *compare = xh_compare(set->host);
  xh_analysis_request request = {
      .size = sizeof request, .wants = XH_WANT_SELF_STATS, .path = path, .binaries = binaries};
  const xh_host *analysis = compare->analyse(set->host, &request);
  if (!analysis)
    return XH_FAILED;
  int32_t status = keep_run(set, path, analysis);
  compare->release(set->host, analysis);
  return status;
}

static int32_t check_pair(const xh_host *host, const run *one, const run *other) {
  bool is_sampled = one->contents & XH_INPUT_SAMPLED;
  if (is_sampled && !(other->contents & XH_INPUT_SAMPLED))
    return xh_fail(host, "%s has samples and %s has calls, which cannot be compared", one->path,
                   other->path);
  if (!((one->contents | other->contents) & XH_INPUT_SAMPLED) && one->frequency &&
      !other->frequency)
    return xh_fail(host, "%s has no clock frequency, but %s has; give it with --frequency",
                   other->path, one->path);
  if (one->has_names && !other->has_names)
    return xh_fail(host,
                   "%s has no function names, but %s has; give its binary with -m or "
                   "--baseline-binary",
                   other->path, one->path);
  return XH_OK;
}

int32_t runs_agree(run_set *set) {
  const run *first = set->runs.items;
  set->frequency = first->frequency;
  set->contents = first->contents;
  for (const run *one = first + 1; one < first + set->runs.count; one++) {
    if (check_pair(set->host, first, one) != XH_OK || check_pair(set->host, one, first) != XH_OK)
      return XH_FAILED;
    set->contents &= one->contents;
    if (one->frequency != first->frequency)
      set->frequency = NANOSECONDS;
  }
  return XH_OK;
}

void runs_deinit(run_set *set) {
  for (size_t i = 0; i < set->runs.count; i++)
    free(set->runs.items[i].by_name.items);
  free(set->runs.items);
  xh_strings_deinit(&set->names);
}
