// Reads the runs one at a time, and checks that they can be compared.
#include "runs.h"
#include <xhost/kit/wanted.h>

enum { NANOSECONDS = 1000000000 };

// A function that only some runs have is still compared, so only the last run can refuse a name.
static int32_t match_wanted(run_set *set, const xh_host *analysis, bool is_last) {
  if (!XH_EXTEND(set->is_named, set->names.texts.count) ||
      !XH_EXTEND(set->is_found, set->wanted.count))
    return xh_out_of_memory(set->host);
  int32_t status = XH_OK;
  for (uint32_t i = 0; i < set->wanted.count; i++) {
    xh_wanted wanted = {.host = analysis,
                        .option = "function",
                        .names = xh_array_of(XH_AT(xh_string, set->wanted, i), 1, sizeof(char *))};
    XH_EACH (xh_stats, stats, xh_weighed_stats(analysis, XH_WANT_FUNCTION_STATS)) {
      if (!xh_is_wanted(&wanted, stats->function))
        continue;
      const char *name = xh_name_of(analysis, stats->function);
      set->is_named.items[xh_strings_find(&set->names, name, strlen(name))] = true;
      set->is_found.items[i] = true;
    }
    if (is_last && !set->is_found.items[i])
      status =
          xh_check_wanted(&wanted) != XH_OK
              ? XH_FAILED
              : xh_fail(set->host, "--function: no run calls '%s', or the filters leave it out",
                        *XH_AT(xh_string, set->wanted, i));
    xh_wanted_deinit(&wanted);
  }
  return status;
}

static int32_t keep_run(run_set *set, const char *path, const xh_host *analysis) {
  if (xh_weighed_stats(analysis, XH_WANT_FUNCTION_STATS).count == 0)
    return xh_fail(set->host, "%s has no calls to compare", path);
  xh_side side = xh_side_of(analysis);
  if (side.contents & XH_INPUT_SAMPLED && set->measure > BY_TOTAL)
    return xh_bad_usage(set->host, "%s has samples, so --measure can only be self or total", path);
  if (!(side.contents & XH_INPUT_DURATIONS) && (set->measure == BY_P90 || set->measure == BY_P99))
    return xh_fail(set->host,
                   "--measure: %s has no single durations for a percentile (a summary has none "
                   "under filters or keys); self, total and calls need none",
                   path);
  side.path = path;
  side.metric.name = xh_strings_keep(&set->texts, side.metric.name);
  side.metric.unit = xh_strings_keep(&set->texts, side.metric.unit);
  side.metric.aliases = NULL;
  bool is_kept = side.metric.name && side.metric.unit && XH_PUSH(set->runs, (run){.side = side}) &&
                 keep_figures(set, &set->runs.items[set->runs.count - 1], analysis);
  return is_kept ? XH_OK : xh_out_of_memory(set->host);
}

static int32_t read_run(run_set *set, const char *path, xh_array binaries, bool is_last) {
  const xh_compare_service *compare = xh_compare(set->host);
  xh_analysis_request request = {.size = sizeof request,
                                 .wants = XH_WANT_SELF_STATS | XH_WANT_FUNCTION_STATS |
                                          XH_WANT_EDGE_STATS,
                                 .path = path,
                                 .binaries = binaries};
  const xh_host *analysis = compare->analyse(set->host, &request);
  if (!analysis)
    return XH_FAILED;
  int32_t status = keep_run(set, path, analysis);
  if (status == XH_OK)
    status = match_wanted(set, analysis, is_last);
  compare->release(set->host, analysis);
  return status;
}

static int32_t check_names(const xh_host *host, const run *one, const run *other) {
  if (one->has_names == other->has_names)
    return XH_OK;
  return xh_fail(host,
                 "%s has no function names, but %s has; give its binary with -m or "
                 "--baseline-binary",
                 (one->has_names ? other : one)->side.path,
                 (one->has_names ? one : other)->side.path);
}

static int32_t find_common_ground(run_set *set) {
  const run *first = set->runs.items;
  set->frequency = first->side.frequency;
  set->contents = first->side.contents;
  for (const run *one = first + 1; one < first + set->runs.count; one++) {
    if (xh_check_sides(set->host, &first->side, &one->side, &set->counts_samples) != XH_OK ||
        check_names(set->host, first, one) != XH_OK)
      return XH_FAILED;
    set->contents &= one->side.contents;
    if (one->side.frequency != first->side.frequency)
      set->frequency = NANOSECONDS;
  }
  set->metric = set->counts_samples ? xh_samples_metric() : &first->side.metric;
  if (!first->has_names)
    xh_report(set->host, XH_WARNING,
              "without names, functions are matched by id or address, which another build changes; "
              "give -m and --baseline-binary");
  return measure_costs(set) ? XH_OK : xh_out_of_memory(set->host);
}

int32_t runs_read(run_set *set, xh_array baselines, xh_array binaries) {
  xh_array candidates = xh_compare(set->host)->inputs(set->host);
  warn_of_slips(set->host, baselines, candidates);
  set->baseline_count = baselines.count;
  int32_t status = XH_OK;
  for (uint32_t i = 0; status == XH_OK && i < baselines.count; i++)
    status = read_run(set, *XH_AT(xh_string, baselines, i), binaries, false);
  for (uint32_t i = 0; status == XH_OK && i < candidates.count; i++)
    status =
        read_run(set, *XH_AT(xh_string, candidates, i), (xh_array){0}, i + 1 == candidates.count);
  return status == XH_OK ? find_common_ground(set) : status;
}

void runs_deinit(run_set *set) {
  for (size_t i = 0; i < set->runs.count; i++) {
    free(set->runs.items[i].by_name.items);
    free(set->runs.items[i].by_edge.items);
  }
  free(set->runs.items);
  free(set->edges.items);
  free(set->is_named.items);
  free(set->is_found.items);
  xh_map_deinit(&set->edge_numbers);
  xh_strings_deinit(&set->names);
  xh_strings_deinit(&set->texts);
}
