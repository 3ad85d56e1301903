#include "run/analysis.h"

#include "base/crew.h"
#include "base/limits.h"
#include "base/message.h"

static bool prepare(struct analysis *analysis, failure *error) {
  const analysis_settings *settings = &analysis->settings;
  input_set *inputs = &analysis->inputs;
  if (!(analysis->symbols = symbols_create(&settings->symbols, error)))
    return false;
  *inputs = (input_set){
      .settings = settings->inputs, .symbols = analysis->symbols, .results = &analysis->results};
  if (!inputs->settings.workers)
    inputs->settings.workers = (unsigned)xh_least(usable_processors(), MAX_JOBS);
  inputs->trace.choices = settings->choices;
  analysis->results = (struct results){
      .trace = &inputs->trace, .lens = &analysis->lens, .metrics = {.trace = &inputs->trace}};
  key_reader keys = {
      .trace = &inputs->trace, .symbols = analysis->symbols, .threads = &inputs->threads};
  struct lens *lens = &analysis->lens;
  if (!inputs_describe(inputs, error) || !lens_init(lens, &settings->lens, keys, error) ||
      !inputs_narrow(inputs, analysis_has_window(analysis),
                     lens_is_active(lens) || filter_has_threads(lens->filter), error))
    return false;
  if (settings->finds_inlined && inputs->trace.inputs.count &&
      !(inputs->trace.contents & XH_INPUT_SAMPLES))
    message(XH_NOTE, "--inline needs the addresses of single samples, and so changes nothing here");
  return metrics_choose(&analysis->results.metrics, settings->metrics, error);
}

struct analysis *analysis_create(const analysis_settings *settings, failure *error) {
  struct analysis *analysis = calloc(1, sizeof *analysis);
  if (analysis)
    analysis->settings = *settings;
  if (analysis ? prepare(analysis, error) : fail_memory(error))
    return analysis;
  analysis_destroy(analysis);
  return NULL;
}

void analysis_destroy(struct analysis *analysis) {
  if (!analysis)
    return;
  inputs_deinit(&analysis->inputs);
  results_deinit(&analysis->results);
  lens_deinit(&analysis->lens);
  symbols_destroy(analysis->symbols);
  free(analysis);
}

// What the input lacks, or NULL.
static const char *what_is_missing(const xh_input *input, uint32_t wants, uint32_t needs) {
  uint32_t contents = input->contents;
  if (input->traits & XH_FORMAT_NAMED_FRAMES && wants & XH_WANT_SAMPLES &&
      !(wants & XH_WANT_FRAMES))
    return "the addresses of samples";
  uint32_t streams = (wants & (XH_WANT_RECORDS | XH_WANT_CALLS) ? XH_INPUT_RECORDS : 0) |
                     (wants & XH_WANT_SAMPLES ? XH_INPUT_SAMPLES : 0);
  if (!(contents & streams))
    needs |= streams;
  if (wants & (WANT_ANY_STATS | WANT_ANY_TREE))
    needs |= XH_INPUT_TREE;
  if (wants & XH_WANT_RANGES)
    needs |= XH_INPUT_RANGES;
  uint32_t missing = needs & ~contents;
  if (missing & XH_INPUT_RECORDS)
    return missing & XH_INPUT_SAMPLES ? "single calls or samples" : "single function calls";
  if (missing & (XH_INPUT_SAMPLES | XH_INPUT_SAMPLED))
    return contents & XH_INPUT_SAMPLED ? "single samples" : "samples";
  if (missing & XH_INPUT_DURATIONS)
    return "the durations of calls";
  if (missing & XH_INPUT_TREE)
    return "calls or sampled call chains";
  if (missing & XH_INPUT_RANGES)
    return "code addresses";
  return missing ? "something that this version of xhost does not know" : NULL;
}

bool analysis_can_feed(const struct analysis *analysis, const char *who, uint32_t wants,
                       uint32_t needs, failure *error) {
  uint32_t unknown =
      wants & ~(WANT_ANY_STREAM | WANT_ANY_FORM | WANT_ANY_RESULT | XH_WANT_ALL_METRICS);
  if (unknown)
    return fail(error, "%s needs a newer xhost: it wants %#x, which this one cannot give", who,
                unknown);
  XH_EACH (xh_input, input, analysis->inputs.trace.inputs) {
    const char *missing = what_is_missing(input, wants, needs);
    if (missing)
      return fail(error, "%s needs %s; %s has %s", who, missing, input_name(input->path),
                  inputs_what_it_has(&analysis->inputs, input));
  }
  return true;
}
