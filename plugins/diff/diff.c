// The diff plugin: its options, and the steps of a comparison.
#include "gate.h"
#include "show.h"

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN };

static const double USUAL_LIMIT_PERCENT = 10;

typedef struct state {
  xh_array baselines;
  xh_array baseline_binaries;
  xh_array functions;
  gate rules;
  double min_share;
  uint32_t measure;
  uint32_t all;
  uint32_t format;
} state;

static const xh_option options[] = {
    {XH_OPTION("baseline", XH_INPUT_PATH, state, baselines), .letter = 'b', .values = "INPUT",
     .flags = XH_OPTION_REPEATS | XH_OPTION_REQUIRED | XH_OPTION_INPUTS,
     .help = "a run from before the change, or a folder of them"},
    {XH_OPTION("baseline-binary", XH_INPUT_PATH, state, baseline_binaries), .values = "FILE",
     .flags = XH_OPTION_REPEATS | XH_OPTION_BINARY,
     .help = "as -m, for the baseline's runs; without it they use -m"},
    {XH_OPTION("function", XH_TEXT, state, functions), .values = "NAME", .flags = XH_OPTION_REPEATS,
     .help = "judge only these functions, whatever their share"},
    {XH_OPTION("measure", XH_CHOICE, state, measure), .values = MEASURE_WORDS, .initial = "self",
     .help =
         "what to compare: a call's self time or duration, or the calls per call of the caller"},
    {XH_OPTION("fail-above", XH_NUMBER, state, rules.fail_above), .values = "PCT",
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "status 3 if the runs show that a function is slower by more than this"},
    {XH_OPTION("fail-unproven", XH_FLAG, state, rules.fail_unproven),
     .help = "also fail on an inconclusive change above --fail-above, as from one run a side"},
    {XH_OPTION("fail-drift-above", XH_NUMBER, state, rules.fail_drift_above), .values = "PCT",
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "status 3 if the new runs as a whole are slower by more than this"},
    {XH_OPTION("min-share", XH_NUMBER, state, min_share), .values = "PCT", .initial = "1",
     .maximum = 100, .help = "judge only functions with this share of the time on either side"},
    {XH_OPTION("all", XH_FLAG, state, all), .help = "also list the functions below --min-share"},
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json|markdown",
     .initial = "text", .help = "what to write"},
};

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  const state *self = opaque;
  if (self->rules.fail_unproven && isnan(self->rules.fail_above))
    return xh_bad_usage(host, "--fail-unproven needs --fail-above");
  return XH_OK;
}

static int32_t conclude(const state *self, judgement *result) {
  const xh_host *host = result->set->host;
  xh_output *out = xh_primary_output(host);
  if (!judge(result))
    return xh_out_of_memory(host);
  if (self->format == FORMAT_JSON)
    write_json(out, result);
  else if (!write_report(out, result, (layout){self->format == FORMAT_MARKDOWN, self->all}))
    return xh_out_of_memory(host);
  return fails_gate(&self->rules, result) ? XH_REGRESSED : XH_OK;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  run_set set = {.host = host, .measure = self->measure, .wanted = self->functions};
  double percent = isnan(self->rules.fail_above) ? USUAL_LIMIT_PERCENT : self->rules.fail_above;
  judgement result = {.set = &set, .limit = percent / 100, .least_share = self->min_share / 100};
  int32_t status = runs_read(&set, self->baselines, self->baseline_binaries);
  if (status == XH_OK)
    status = conclude(self, &result);
  judgement_deinit(&result);
  runs_deinit(&set);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("diff", state, "which functions got slower between two sets of runs"),
    .topic = XH_TOPIC_CHANGE,
    .description = "The inputs are runs from after the change. Functions are matched by name, and "
                   "compared by --measure, without the drift of whole runs. "
                   "Each run is one piece of evidence, so give three or more a side.",
    .extensions = "txt|json|md",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SEPARATE_INPUTS,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
