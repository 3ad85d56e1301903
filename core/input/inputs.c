#include "input/inputs.h"

#include "base/clock.h"
#include "base/message.h"
#include "input/reader.h"

#include <xhost/options.h>

const char *inputs_what_it_has(const input_set *set, const xh_input *input) {
  uint32_t contents = input->contents;
  if (set->states[input - set->inputs].is_narrowed)
    return "only totals by call path under filters and keys";
  if (contents & XH_INPUT_RECORDS)
    return "function calls";
  if (contents & XH_INPUT_SAMPLES)
    return input->traits & XH_FORMAT_NAMED_FRAMES ? "only named stacks of samples" : "samples";
  if (!(contents & XH_INPUT_TREE))
    return "only address counts";
  if (contents & XH_INPUT_SAMPLED)
    return "only totals of samples";
  return contents & XH_INPUT_DURATIONS ? "only a summary of calls" : "only totals by call path";
}

static bool check_mixture(const input_set *set, const xh_input *input, failure *error) {
  const xh_input *first = &set->inputs[0];
  if ((first->contents ^ input->contents) & XH_INPUT_SAMPLED)
    return fail(error, "%s has %s and %s has %s, which do not add up; run them one at a time",
                input_name(first->path), inputs_what_it_has(set, first), input_name(input->path),
                inputs_what_it_has(set, input));
  if (!(input->contents & XH_INPUT_SAMPLED) && !first->frequency != !input->frequency)
    return fail(error,
                "%s does not say how fast its clock ticks, so it cannot be added to %s; "
                "--frequency HZ sets one clock for all",
                input_name((input->frequency ? first : input)->path),
                input_name((input->frequency ? input : first)->path));
  return true;
}

static bool combine(input_set *set, failure *error) {
  xh_trace *trace = &set->trace;
  bool clocks_differ = false;
  trace->contents = set->inputs[0].contents;
  XH_EACH (xh_input, input, trace->inputs) {
    if (!check_mixture(set, input, error))
      return false;
    trace->contents &= input->contents;
    clocks_differ |= input->frequency != set->inputs[0].frequency;
  }
  trace->frequency = clocks_differ ? NANOSECONDS_PER_SECOND : set->inputs[0].frequency;
  // In sampled inputs the clock only stamps the samples, and some have none.
  for (uint32_t i = 0; i < trace->inputs.count; i++)
    if (!set->inputs[i].frequency)
      set->inputs[i].frequency = trace->frequency;
  if (clocks_differ && !(trace->contents & XH_INPUT_SAMPLED))
    message(XH_NOTE, "the inputs' clocks differ, so all times are converted to nanoseconds");
  return true;
}

// Thousands of inputs cannot all stay open, and a pipe cannot be opened again.
bool inputs_describe(input_set *set, failure *error) {
  xh_array paths = set->settings.paths;
  set->trace.size = sizeof set->trace;
  threads_init(&set->threads);
  repair_log_init(&set->repairs);
  pthread_mutex_init(&set->lock, NULL);
  if (paths.count == 0)
    return true;
  set->inputs = calloc(paths.count, sizeof *set->inputs);
  set->states = calloc(paths.count, sizeof *set->states);
  if (!set->inputs || !set->states)
    return fail_memory(error);
  set->trace.inputs = xh_array_of(set->inputs, paths.count, sizeof *set->inputs);
  for (uint32_t i = 0; i < paths.count; i++) {
    set->inputs[i].path = *XH_AT(xh_string, paths, i);
    if (!reader_open(set, i, error))
      return false;
    if (paths.count > 1 && !input_file_is_pipe(set->states[i].file))
      reader_close(set, i);
  }
  return combine(set, error);
}

bool inputs_narrow(input_set *set, bool has_window, bool changes_stacks, failure *error) {
  const uint32_t unfilterable = XH_INPUT_DURATIONS | XH_INPUT_RANGES;
  for (uint32_t i = 0; i < set->trace.inputs.count; i++) {
    xh_input *input = &set->inputs[i];
    bool has_events = input->contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES);
    if (has_window && (!has_events || input->traits & XH_FORMAT_NO_TIMES))
      return fail(error, "the filters need single calls or samples, with their times; %s has %s",
                  input_name(input->path), inputs_what_it_has(set, input));
    if (has_events || !changes_stacks || !(input->contents & unfilterable))
      continue;
    if (!(input->contents & XH_INPUT_TREE))
      return fail(error, "the filters need single calls or samples; %s has %s",
                  input_name(input->path), inputs_what_it_has(set, input));
    if (set->trace.contents & XH_INPUT_DURATIONS)
      message(XH_NOTE,
              "%s has no single calls, so filters and keys give its counts and totals, "
              "but no percentiles",
              input_name(input->path));
    set->states[i].is_narrowed = true;
    input->contents &= ~unfilterable;
    set->trace.contents &= ~unfilterable;
  }
  return true;
}

void inputs_deinit(input_set *set) {
  for (uint32_t i = 0; i < set->trace.inputs.count; i++) {
    reader_close(set, i);
    free(set->states[i].facts.items);
    free(set->states[i].metrics.items);
  }
  repair_log_deinit(&set->repairs);
  threads_deinit(&set->threads);
  xh_strings_deinit(&set->texts);
  xh_strings_deinit(&set->advice);
  free(set->inputs);
  free(set->states);
}

bool inputs_take_name(input_set *set, uint32_t input, naming given, failure *error) {
  return given.thread == XH_NONE
             ? threads_name_process(&set->threads, given.process_id, given.name, input, error)
             : threads_name(&set->threads, given.thread, given.name, input, error);
}

void inputs_note_times(input_set *set, uint32_t input, time_window seen) {
  if (seen.from > seen.to || set->inputs[input].traits & XH_FORMAT_NO_TIMES)
    return;
  xh_trace *trace = &set->trace;
  uint64_t first = convert_ticks(inputs_clock(set, input), seen.from);
  uint64_t last = convert_ticks(inputs_clock(set, input), seen.to);
  trace->first_time = first < trace->first_time ? first : trace->first_time;
  trace->last_time = last > trace->last_time ? last : trace->last_time;
}
