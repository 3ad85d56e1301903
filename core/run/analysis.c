#include "run/analysis.h"

#include "base/crew.h"
#include "base/message.h"
#include "input/reader.h"

// The ordered stages leave no work for more.
enum { MOST_DEFAULT_JOBS = 4 };

#define NANOSECONDS 1000000000u

static const char *what_it_has(uint32_t contents) {
  if (contents & XH_INPUT_RECORDS)
    return "function calls";
  if (contents & XH_INPUT_SAMPLES)
    return "samples";
  if (!(contents & XH_INPUT_TREE))
    return "only address counts";
  if (contents & XH_INPUT_SAMPLED)
    return "only totals of samples";
  return contents & XH_INPUT_DURATIONS ? "only a summary of calls" : "only totals by call path";
}

static bool check_mixture(const analysis *study, const xh_input *input, failure *error) {
  const xh_input *first = &study->inputs[0];
  if ((first->contents ^ input->contents) & XH_INPUT_SAMPLED)
    return fail(error, "%s has %s and %s has %s, which do not add up; run them one at a time",
                input_name(first->path), what_it_has(first->contents), input_name(input->path),
                what_it_has(input->contents));
  if (!(input->contents & XH_INPUT_SAMPLED) && !first->frequency != !input->frequency)
    return fail(error,
                "%s does not say how fast its clock ticks, so it cannot be added to %s; "
                "--frequency HZ sets one clock for all",
                input_name((input->frequency ? first : input)->path),
                input_name((input->frequency ? input : first)->path));
  return true;
}

static bool combine_inputs(analysis *study, failure *error) {
  xh_trace *trace = &study->trace;
  bool clocks_differ = false;
  trace->contents = study->inputs[0].contents;
  XH_EACH (xh_input, input, trace->inputs) {
    if (!check_mixture(study, input, error))
      return false;
    trace->contents &= input->contents;
    clocks_differ |= input->frequency != study->inputs[0].frequency;
  }
  trace->frequency = clocks_differ ? NANOSECONDS : study->inputs[0].frequency;
  // In sampled inputs the clock only stamps the samples, and some have none.
  for (uint32_t i = 0; i < trace->inputs.count; i++)
    if (!study->inputs[i].frequency)
      study->inputs[i].frequency = trace->frequency;
  if (clocks_differ && !(trace->contents & XH_INPUT_SAMPLED))
    message(XH_NOTE, "the inputs' clocks differ, so all times are converted to nanoseconds");
  return true;
}

// Thousands of inputs cannot all stay open, and a pipe cannot be opened again.
static bool describe_inputs(analysis *study, failure *error) {
  xh_array paths = study->options.inputs;
  study->inputs = calloc(paths.count, sizeof *study->inputs);
  study->input_states = calloc(paths.count, sizeof *study->input_states);
  if (!study->inputs || !study->input_states)
    return fail_memory(error);
  study->trace.inputs = xh_array_of(study->inputs, paths.count, sizeof *study->inputs);
  for (uint32_t i = 0; i < paths.count; i++) {
    study->inputs[i].path = *XH_AT(xh_string, paths, i);
    if (!reader_open(study, i, error))
      return false;
    if (paths.count > 1 && !input_file_is_pipe(study->input_states[i].file))
      reader_close(study, i);
  }
  return combine_inputs(study, error);
}

static bool prepare(analysis *study, failure *error) {
  const host_options *options = &study->options;
  unsigned processors = usable_processors();
  study->workers = options->jobs                    ? (unsigned)options->jobs
                   : processors < MOST_DEFAULT_JOBS ? processors
                                                    : MOST_DEFAULT_JOBS;
  study->trace = (xh_trace){.size = sizeof(xh_trace)};
  threads_init(&study->threads);
  repair_log_init(&study->repairs);
  symbol_settings settings = {.demangles = !options->no_demangle,
                              .joins_by_name = options->inputs.count > 1,
                              .ignores_trace_names = options->llvm_xray_rules};
  if (options->inputs.count)
    settings.binaries = options->binaries;
  return (study->names = symbols_create(&settings, error)) &&
         (study->rules = filter_create(&options->filters, study->names, &study->threads, error)) &&
         (options->inputs.count == 0 || describe_inputs(study, error));
}

analysis *analysis_create(const host_options *options, loader *plugins, failure *error) {
  analysis *study = calloc(1, sizeof *study);
  if (study)
    *study = (analysis){.options = *options, .plugins = plugins};
  if (study ? prepare(study, error) : fail_memory(error))
    return study;
  analysis_destroy(study);
  return NULL;
}

void analysis_destroy(analysis *study) {
  if (!study)
    return;
  for (uint32_t i = 0; i < study->trace.inputs.count; i++) {
    reader_close(study, i);
    free(study->input_states[i].facts.items);
  }
  if (study->samples)
    samples_destroy(study->samples);
  results_deinit(&study->results);
  filter_destroy(study->rules);
  repair_log_deinit(&study->repairs);
  threads_deinit(&study->threads);
  if (study->names)
    symbols_destroy(study->names);
  xh_strings_deinit(&study->text);
  free(study->inputs);
  free(study->input_states);
  free(study);
}

// What the input lacks, or NULL.
static const char *what_is_missing(uint32_t contents, uint32_t wants, uint32_t needs) {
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

static bool check_filters(const analysis *study, const xh_input *input, failure *error) {
  if (input->contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES))
    return true;
  // A tree can be filtered by thread and name, but not the stats and ranges that come with it.
  bool is_tree_alone = !(input->contents & (XH_INPUT_DURATIONS | XH_INPUT_RANGES));
  if (filter_has_window(study->rules) ||
      (!is_tree_alone && (filter_has_threads(study->rules) || filter_has_names(study->rules))))
    return fail(error, "the filters need single calls or samples; %s has %s",
                input_name(input->path), what_it_has(input->contents));
  return true;
}

bool analysis_can_feed(const analysis *study, const char *who, uint32_t wants, uint32_t needs,
                       failure *error) {
  uint32_t unknown = wants & ~(WANT_ANY_STREAM | WANT_ANY_FORM | WANT_ANY_RESULT);
  if (unknown)
    return fail(error, "%s needs a newer xhost: it wants %#x, which this one cannot give", who,
                unknown);
  XH_EACH (xh_input, input, study->trace.inputs) {
    const char *missing = what_is_missing(input->contents, wants, needs);
    if (missing)
      return fail(error, "%s needs %s; %s has %s", who, missing, input_name(input->path),
                  what_it_has(input->contents));
    if (!check_filters(study, input, error))
      return false;
  }
  return true;
}

void analysis_note_times(analysis *study, uint32_t input, time_window seen) {
  if (seen.from > seen.to)
    return;
  xh_trace *trace = &study->trace;
  uint64_t first = convert_ticks(analysis_clock(study, input), seen.from);
  uint64_t last = convert_ticks(analysis_clock(study, input), seen.to);
  trace->first_time = first < trace->first_time ? first : trace->first_time;
  trace->last_time = last > trace->last_time ? last : trace->last_time;
}
