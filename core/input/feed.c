/* The host's side of xh_feed. */
#include "input/reader.h"

#include "base/limits.h"
#include "base/message.h"
#include "base/sized.h"

#include <inttypes.h>
#include <xhost/kit/feed.h>

static reader *reader_of(const xh_feed *feed) { return (reader *)feed; }

static xh_input *input_of(const xh_feed *feed) {
  return &reader_of(feed)->study->inputs[reader_of(feed)->index];
}

static input_state *state_of(const xh_feed *feed) {
  return &reader_of(feed)->study->input_states[reader_of(feed)->index];
}

// Runs a statement that may set `error`, and names the input in a failure that is new.
#define IN_INPUT(feed, ...)                                                                        \
  do {                                                                                             \
    analysis *study = reader_of(feed)->study;                                                      \
    failure *error = reader_of(feed)->error;                                                       \
    bool had_failed = error->has_failed;                                                           \
    __VA_ARGS__;                                                                                   \
    if (!had_failed && error->has_failed)                                                          \
      fail_at_place(error, &study->inputs[reader_of(feed)->index], XH_NO_PLACE);                   \
  } while (0)

static int64_t read_next(const xh_feed *feed, void *buffer, uint64_t size) {
  int64_t count;
  IN_INPUT(feed, count = input_file_read(state_of(feed)->file, buffer, size, error));
  return count;
}

static int64_t read_at(const xh_feed *feed, uint64_t offset, void *buffer, uint64_t size) {
  int64_t count;
  IN_INPUT(feed, count = input_file_read_at(state_of(feed)->file, offset, buffer, size, error));
  return count;
}

static int64_t length(const xh_feed *feed) {
  int64_t count;
  IN_INPUT(feed, count = input_file_length(state_of(feed)->file, error));
  return count;
}

static void report(const xh_feed *feed, uint32_t level, uint64_t place, const char *text) {
  reader *from = reader_of(feed);
  if (from->format)
    input_of(feed)->place_unit = from->format->place_unit;
  if (level != XH_ERROR && !from->is_muted) {
    message(level, "%s: %s%s%s", input_name(input_of(feed)->path),
            xh_place_label(input_of(feed), place).text, place == XH_NO_PLACE ? "" : ": ", text);
  } else if (level == XH_ERROR && !from->error->has_failed) {
    failure_set(from->error, false, "%s", text);
    fail_at_place(from->error, input_of(feed), place);
  }
}

static void repair(const xh_feed *feed, const char *name, const char *description, uint64_t count,
                   uint64_t place) {
  reader *from = reader_of(feed);
  if (from->is_muted || count == 0)
    return;
  if (from->study->options.strict)
    (void)xh_feed_fail(feed, place,
                       "--strict allows no repair, and this needs one: %s (%" PRIu64 ")",
                       description, count);
  xh_repair noted = {count, place, from->index, 0, name, description};
  repair_log_note(&from->study->repairs, noted, from->error);
}

static void fact(const xh_feed *feed, const char *key, const char *value) {
  xh_strings *text = &reader_of(feed)->study->text;
  input_state *state = state_of(feed);
  xh_fact kept = {xh_strings_keep(text, key), xh_strings_keep(text, value)};
  size_t at = 0;
  while (at < state->facts.count && state->facts.items[at].key != kept.key)
    at++;
  if (kept.key && kept.value && XH_EXTEND(state->facts, at + 1))
    state->facts.items[at] = kept;
  else
    (void)xh_feed_out_of_memory(feed);
  input_of(feed)->facts = XH_VIEW(state->facts);
}

static uint32_t thread(const xh_feed *feed, int64_t process_id, int64_t thread_id) {
  uint32_t index;
  IN_INPUT(feed, index = threads_index(&study->threads, process_id, thread_id, error));
  return index;
}

static void name_thread(const xh_feed *feed, uint32_t index, const char *name) {
  IN_INPUT(feed, threads_name(&study->threads, index, name, reader_of(feed)->index, error));
}

static void name_process(const xh_feed *feed, int64_t process_id, const char *name) {
  IN_INPUT(feed,
           threads_name_process(&study->threads, process_id, name, reader_of(feed)->index, error));
}

static uint32_t xray_function(const xh_feed *feed, int32_t id, const char *name) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_xray_function(study->names, id, name, error));
  return index;
}

static uint32_t named_function(const xh_feed *feed, const xh_function *function,
                               const xh_source_line *line) {
  xh_function known;
  xh_source_line known_line;
  copy_sized(&known, sizeof known, function, function->size);
  if (line)
    copy_sized(&known_line, sizeof known_line, line, line->size);
  uint32_t index;
  IN_INPUT(feed,
           index = symbols_named_function(study->names, &known, line ? &known_line : NULL, error));
  return index;
}

// A source that asks while it is being opened has not yet said; only ready results can wait.
static bool has_events(const xh_feed *feed) {
  uint32_t contents = input_of(feed)->contents;
  return !contents || contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES);
}

static uint32_t module(const xh_feed *feed, const char *path, const char *build_id) {
  uint32_t index;
  IN_INPUT(feed,
           index = symbols_recorded_module(study->names, path, build_id, has_events(feed), error));
  return index;
}

static uint32_t function_at(const xh_feed *feed, uint32_t in_module, uint64_t address) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_traced_function(study->names, in_module, address, error));
  return index;
}

static xh_array segments(const xh_feed *feed, uint32_t of_module) {
  return symbols_segments(reader_of(feed)->study->names, of_module);
}

static uint32_t locate(const xh_feed *feed, xh_array addresses, xh_segment *loaded) {
  return symbols_locate(reader_of(feed)->study->names, addresses, loaded);
}

// The piece to add to, or NULL if the input has failed.
static piece *piece_of(const xh_feed *feed) {
  reader *from = reader_of(feed);
  if (!from->work)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source passed on data outside `read`");
  return from->error->has_failed ? NULL : from->work;
}

static xh_record *reserve(const xh_feed *feed, uint32_t count, uint32_t stride) {
  piece *work = piece_of(feed);
  if (!work)
    return NULL;
  reader_of(feed)->record_stride = stride;
  size_t room = (size_t)count * stride / sizeof(xh_record) + 1;
  if (stride < sizeof(xh_record))
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source must reserve records by sizeof(xh_record)");
  else if (!XH_RESERVE(work->records, work->records.count + room))
    (void)xh_feed_out_of_memory(feed);
  else
    return work->records.items + work->records.count;
  return NULL;
}

static void commit(const xh_feed *feed, uint32_t count) {
  piece *work = piece_of(feed);
  if (!work)
    return;
  // A source that was built against later headers has longer records.
  size_t stride = reader_of(feed)->record_stride;
  for (uint32_t i = 1; stride > sizeof(xh_record) && i < count; i++) {
    xh_record *first = work->records.items + work->records.count;
    memmove(first + i, (char *)first + i * stride, sizeof *first);
  }
  work->records.count += count;
}

static uint32_t add_detail(const xh_feed *feed, const xh_detail *detail, uint32_t detail_size) {
  piece *work = piece_of(feed);
  xh_detail known;
  copy_sized(&known, sizeof known, detail, detail_size);
  if (known.data_size + (uint64_t)known.arguments.count * sizeof(uint64_t) > MAX_DETAIL_BYTES) {
    (void)xh_feed_fail(feed, XH_NO_PLACE, "a record carries over %d bytes", MAX_DETAIL_BYTES);
    return 0;
  }
  uint32_t number = work ? piece_add_detail(work, known) : 0;
  if (!number)
    (void)xh_feed_out_of_memory(feed);
  return number;
}

static void add_samples(const xh_feed *feed, xh_array samples) {
  piece *work = piece_of(feed);
  for (uint32_t i = 0; work && i < samples.count; i++) {
    xh_sample sample;
    COPY_ITEM(&sample, samples, i);
    if (!piece_add_sample(work, sample)) {
      (void)xh_feed_out_of_memory(feed);
      return;
    }
  }
}

static void add_counts(const xh_feed *feed, uint64_t records, uint64_t samples) {
  xh_input *input = input_of(feed);
  if (reader_of(feed)->is_muted)
    return;
  input->records = xh_add_saturating(input->records, records);
  input->samples = xh_add_saturating(input->samples, samples);
}

// Ready results go straight into the shared ones, which is safe while no events are on their way.
static bool takes_results(const xh_feed *feed, xh_array results) {
  reader *from = reader_of(feed);
  if (has_events(feed))
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source passed on both events and ready results");
  from->has_content |= results.count > 0;
  return piece_of(feed) && !from->is_muted;
}

// Of the figures in ready results. Counts of samples are no ticks.
static clock_change figure_clock(const xh_feed *feed) {
  const reader *from = reader_of(feed);
  return input_of(feed)->contents & XH_INPUT_SAMPLED ? (clock_change){0}
                                                     : analysis_clock(from->study, from->index);
}

static void add_tree(const xh_feed *feed, xh_array nodes) {
  if (takes_results(feed, nodes))
    IN_INPUT(feed,
             results_add_tree(&study->results, nodes, figure_clock(feed), study->rules, error));
}

static void add_stats(const xh_feed *feed, uint32_t which, xh_array stats) {
  if (takes_results(feed, stats))
    IN_INPUT(feed, results_add_stats(&study->results, which, stats, figure_clock(feed), error));
}

static void add_span(const xh_feed *feed, uint64_t calls, uint64_t first_time, uint64_t last_time) {
  reader *from = reader_of(feed);
  if (from->is_muted)
    return;
  from->has_content = true; // a summary of a trace that was filtered to nothing is still whole
  from->study->trace.calls = xh_add_saturating(from->study->trace.calls, calls);
  if (last_time)
    analysis_note_times(from->study, from->index, (time_window){first_time, last_time});
}

static void add_ranges(const xh_feed *feed, uint32_t kind, xh_array ranges) {
  if (takes_results(feed, ranges))
    IN_INPUT(feed, samples_add_ranges(study->samples, kind, ranges, error));
}

const xh_feed feed_functions = {.size = sizeof(xh_feed),
                                .read = read_next,
                                .read_at = read_at,
                                .length = length,
                                .report = report,
                                .repair = repair,
                                .fact = fact,
                                .thread = thread,
                                .name_thread = name_thread,
                                .name_process = name_process,
                                .xray_function = xray_function,
                                .named_function = named_function,
                                .module = module,
                                .function_at = function_at,
                                .segments = segments,
                                .reserve = reserve,
                                .commit = commit,
                                .add_detail = add_detail,
                                .add_samples = add_samples,
                                .add_counts = add_counts,
                                .add_tree = add_tree,
                                .add_stats = add_stats,
                                .add_span = add_span,
                                .add_ranges = add_ranges,
                                .locate = locate};
