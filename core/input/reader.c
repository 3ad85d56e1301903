#include "input/reader.h"

#include "host/signals.h"
#include "input/sources.h"

#include <xhost/kit/feed.h>

static bool check_status(reader *from, int32_t status, failure *error) {
  if (status < XH_OK && !error->has_failed)
    (void)xh_feed_fail(&from->feed, XH_NO_PLACE, "the %s source failed without saying why",
                       from->study->inputs[from->index].format);
  return !error->has_failed;
}

static uint32_t with_implied(uint32_t contents) {
  if (contents & XH_INPUT_RECORDS)
    contents |= XH_INPUT_TREE | XH_INPUT_DURATIONS | XH_INPUT_RANGES;
  if (contents & XH_INPUT_SAMPLES)
    contents |= XH_INPUT_TREE | XH_INPUT_RANGES | XH_INPUT_SAMPLED;
  return contents;
}

static bool open_source(reader *from, failure *error) {
  analysis *study = from->study;
  xh_input *input = &study->inputs[from->index];
  input_state *state = &study->input_states[from->index];
  xh_format format = {.size = sizeof format};
  input->format = state->source->head.name;
  from->error = error;
  from->is_muted = state->was_opened;
  from->format = &format;
  const char *outer = signals_blame(input->format);
  int32_t status = state->source->open(from->state, &from->feed, &format);
  signals_blame(outer);
  from->is_muted = false;
  from->format = NULL;
  if (!state->was_opened) {
    input->contents = with_implied(format.contents);
    input->place_unit = format.place_unit;
    input->frequency = study->options.frequency ? study->options.frequency : format.frequency;
    state->format_flags = format.flags;
  }
  state->was_opened = true;
  if (format.contents & XH_INPUT_RECORDS && format.contents & XH_INPUT_SAMPLES)
    (void)xh_feed_fail(&from->feed, XH_NO_PLACE, "its source offers both records and samples");
  return check_status(from, status, error);
}

static bool open_file(analysis *study, uint32_t input, failure *error) {
  input_state *state = &study->input_states[input];
  if (!state->file && !(state->file = input_file_open(study->inputs[input].path, error)))
    return false;
  if (!state->source)
    state->source = sources_choose(study->plugins, input_file_probe(state->file), error);
  return state->source != NULL;
}

bool reader_open(analysis *study, uint32_t input, failure *error) {
  input_state *state = &study->input_states[input];
  if (state->reader)
    return true;
  if (!open_file(study, input, error))
    return fail_at_place(error, &study->inputs[input], XH_NO_PLACE);
  reader *from = calloc(1, sizeof *from);
  void *source_state = calloc(1, (size_t)state->source->head.state_size + 1);
  if (!from || !source_state) {
    free(from);
    free(source_state);
    return fail_memory(error);
  }
  *from = (reader){.feed = feed_functions, .study = study, .index = input, .state = source_state};
  from->feed.probe = input_file_probe(state->file);
  from->feed.event = study->options.event;
  state->reader = from;
  return open_source(from, error);
}

static bool end_input(reader *from, failure *error) {
  const input_state *state = &from->study->input_states[from->index];
  if (input_file_was_cut(state->file))
    from->feed.repair(&from->feed, "cut_compression", "compressed streams that end early", 1,
                      XH_NO_PLACE);
  if (from->has_content)
    return !error->has_failed;
  if (state->format_flags & XH_FORMAT_XRAY)
    (void)xh_feed_fail(
        &from->feed, XH_NO_PLACE,
        "the trace is empty: it has a header, but no whole record. By default XRay drops "
        "calls under 5 \xc2\xb5s (set func_duration_threshold_us=0), and a killed program "
        "loses what it has not yet written");
  else
    (void)xh_feed_fail(
        &from->feed, XH_NO_PLACE,
        "the trace is empty: it holds no calls and no samples. Did the program run long "
        "enough, and was it built or started for tracing?");
  return false;
}

bool reader_fill(void *context, piece *work, failure *error) {
  reader *from = context;
  const xh_source *source = from->study->input_states[from->index].source;
  from->work = work;
  from->error = error;
  work->input = from->index;
  const char *outer = signals_blame(source->head.name);
  int32_t status = source->read(from->state, &from->feed);
  signals_blame(outer);
  from->work = NULL;
  from->has_content |= work->records.count || work->samples.count;
  from->feed.add_counts(&from->feed, work->records.count, work->samples.count);
  work->is_last = status == XH_DONE;
  return check_status(from, status, error) && (!work->is_last || end_input(from, error));
}

static void close_source(input_state *state) {
  if (!state->reader)
    return;
  const char *outer = signals_blame(state->source->head.name);
  if (state->source->close)
    state->source->close(state->reader->state);
  signals_blame(outer);
  free(state->reader->state);
  free(state->reader);
  state->reader = NULL;
}

void reader_close(analysis *study, uint32_t input) {
  input_state *state = &study->input_states[input];
  close_source(state);
  input_file_close(state->file);
  state->file = NULL;
}

bool reader_find_first_time(analysis *study, uint32_t input, uint64_t *time, failure *error) {
  input_state *state = &study->input_states[input];
  if (!reader_open(study, input, error))
    return false;
  bool is_pipe = input_file_is_pipe(state->file);
  if (is_pipe && input_file_length(state->file, error) < 0)
    return fail_at_place(error, &study->inputs[input], XH_NO_PLACE);
  state->reader->is_muted = true;
  piece work = {0};
  uint64_t first = UINT64_MAX;
  for (bool is_last = false; !is_last && reader_fill(state->reader, &work, error);
       piece_clear(&work)) {
    for (size_t i = 0; i < work.records.count; i++)
      first = work.records.items[i].time < first ? work.records.items[i].time : first;
    for (size_t i = 0; i < work.samples.count; i++)
      first = work.samples.items[i].time < first ? work.samples.items[i].time : first;
    is_last = work.is_last;
  }
  piece_deinit(&work);
  *time = first;
  close_source(state);
  if (is_pipe)
    input_file_rewind(state->file);
  else
    reader_close(study, input);
  return !error->has_failed;
}
