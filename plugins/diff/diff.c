// The diff plugin: its options and its gate.
#include "show.h"
#include <math.h>

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN };

static const double USUAL_LIMIT_PERCENT = 10;

typedef struct state {
  xh_array baselines;
  xh_array baseline_binaries;
  double fail_above;
  double fail_drift_above;
  double min_share;
  uint32_t fail_unproven;
  uint32_t all;
  uint32_t format;
} state;

static const xh_option options[] = {
    {XH_OPTION("baseline", XH_INPUT_PATH, state, baselines), .letter = 'b', .values = "INPUT",
     .flags = XH_OPTION_REPEATS | XH_OPTION_REQUIRED, .help = "a run from before the change"},
    {XH_OPTION("baseline-binary", XH_INPUT_PATH, state, baseline_binaries), .values = "FILE",
     .flags = XH_OPTION_REPEATS, .help = "as -m, for the baseline's runs; without it they use -m"},
    {XH_OPTION("fail-above", XH_NUMBER, state, fail_above), .values = "PCT",
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "status 3 if the runs show that a function is slower by more than this"},
    {XH_OPTION("fail-unproven", XH_FLAG, state, fail_unproven),
     .help = "also fail on an inconclusive change above --fail-above, as from one run a side"},
    {XH_OPTION("fail-drift-above", XH_NUMBER, state, fail_drift_above), .values = "PCT",
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "status 3 if the new runs as a whole are slower by more than this"},
    {XH_OPTION("min-share", XH_NUMBER, state, min_share), .values = "PCT", .initial = "1",
     .maximum = 100,
     .help = "judge only functions with this share of the self time on either side"},
    {XH_OPTION("all", XH_FLAG, state, all), .help = "also list the functions below --min-share"},
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json|markdown",
     .initial = "text", .help = "what to write"},
};

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  const state *self = opaque;
  if (self->fail_unproven && isnan(self->fail_above))
    return xh_bad_usage(host, "--fail-unproven needs --fail-above");
  return XH_OK;
}

static int32_t add_side(run_set *set, xh_array paths, xh_array binaries) {
  size_t first = set->runs.count;
  XH_EACH (xh_string, path, paths) {
    for (size_t i = first; i < set->runs.count; i++) {
      if (strcmp(set->runs.items[i].path, *path) == 0) {
        xh_report(set->host, XH_WARNING,
                  "%s is given again, which makes the runs look steadier than they are", *path);
        break;
      }
    }
    if (runs_add(set, *path, binaries) != XH_OK)
      return XH_FAILED;
  }
  return XH_OK;
}

static int32_t read_runs(const state *self, run_set *set) {
  if (add_side(set, self->baselines, self->baseline_binaries) != XH_OK)
    return XH_FAILED;
  set->baseline_count = set->runs.count;
  if (add_side(set, xh_compare(set->host)->inputs(set->host), (xh_array){0}) != XH_OK ||
      runs_agree(set) != XH_OK)
    return XH_FAILED;
  if (!set->runs.items[0].has_names)
    xh_report(set->host, XH_WARNING,
              "without names, functions are matched by id or address, which another build changes; "
              "give -m and --baseline-binary");
  return XH_OK;
}

static bool fails_on_functions(const state *self, const judgement *result) {
  if (isnan(self->fail_above))
    return false;
  bool fails = false;
  for (size_t i = 0; i < result->changes.count; i++) {
    const change *its = &result->changes.items[i];
    bool is_unproven = its->verdict == INCONCLUSIVE && its->estimate > result->limit;
    if (its->verdict != SLOWER && !is_unproven)
      continue;
    bool counts = !is_unproven || self->fail_unproven;
    fails |= counts;
    if (counts)
      xh_report(result->set->host, XH_WARNING, "%s is %.1f%% slower, past --fail-above %g",
                its->name, 100 * its->estimate, self->fail_above);
  }
  const size_t *verdicts = result->counts;
  if (verdicts[SLOWER] + verdicts[FASTER] + verdicts[INCONCLUSIVE] + verdicts[SAME] == 0)
    xh_report(result->set->host, XH_WARNING,
              "no function of any weight is on both sides, so --fail-above cannot fail");
  else if (!self->fail_unproven && result->set->runs.count == 2)
    xh_report(result->set->host, XH_WARNING,
              "one run a side is inconclusive, so --fail-above cannot fail; give more runs, or "
              "--fail-unproven");
  return fails;
}

static bool fails_on_drift(const state *self, const judgement *result) {
  const xh_host *host = result->set->host;
  bool fails = 100 * result->drift > self->fail_drift_above;
  if (fails)
    xh_report(host, XH_WARNING, "the whole run is %.1f%% slower, past --fail-drift-above %g",
              100 * result->drift, self->fail_drift_above);
  else if (!isnan(self->fail_drift_above) && isnan(result->drift))
    xh_report(host, XH_WARNING, "the drift is unknown, so --fail-drift-above cannot fail");
  return fails;
}

static int32_t conclude(const state *self, judgement *result) {
  const xh_host *host = result->set->host;
  xh_output *out = xh_primary_output(host);
  if (!judge(result) || (self->format == FORMAT_TEXT && !write_text(out, result, self->all)))
    return xh_out_of_memory(host);
  if (self->format == FORMAT_JSON)
    write_json(out, result);
  if (self->format == FORMAT_MARKDOWN)
    write_markdown(out, result, self->all);
  bool fails = fails_on_functions(self, result);
  return fails_on_drift(self, result) || fails ? XH_REGRESSED : XH_OK;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  run_set set = {.host = host};
  judgement result = {.set = &set,
                      .limit =
                          (isnan(self->fail_above) ? USUAL_LIMIT_PERCENT : self->fail_above) / 100,
                      .least_share = self->min_share / 100};
  int32_t status = read_runs(self, &set);
  if (status == XH_OK)
    status = conclude(self, &result);
  free(result.changes.items);
  runs_deinit(&set);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("diff", state, "which functions got slower between two sets of runs"),
    .description = "The inputs are runs from after the change. Functions are matched by name, and "
                   "compared by their median self time per call, without the drift of whole runs. "
                   "Each run is one piece of evidence, so give three or more a side.",
    .extensions = "txt|json|md",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SEPARATE_INPUTS,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
