#include "input/reader.h"

#include "base/signals.h"
#include "input/tape.h"

static bool check_status(const xh_feed *feed, int32_t status) {
  failure *error = channel_of(feed)->error;
  if (status < XH_OK && !error->has_failed)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "the %s source failed without saying why",
                       input_of(feed)->format);
  return !error->has_failed;
}

static uint32_t with_implied(const xh_format *format) {
  uint32_t contents = format->contents;
  if (contents & XH_INPUT_RECORDS)
    contents |= XH_INPUT_TREE | XH_INPUT_DURATIONS | XH_INPUT_RANGES;
  if (contents & XH_INPUT_SAMPLES)
    contents |= XH_INPUT_TREE | XH_INPUT_SAMPLED |
                (format->flags & XH_FORMAT_NAMED_FRAMES ? 0 : XH_INPUT_RANGES);
  return contents;
}

static bool open_source(struct reader *reader, failure *error) {
  const xh_feed *feed = &reader->channel.feed;
  const input_settings *settings = &reader->set->settings;
  xh_input *input = input_of(feed);
  input_state *state = state_of(feed);
  xh_format format = {.size = sizeof format};
  pthread_mutex_lock(&reader->set->lock);
  bool is_configured =
      settings->sources.configure(settings->sources.context, state->source, reader->state, error);
  pthread_mutex_unlock(&reader->set->lock);
  if (!is_configured)
    return false;
  if (!state->was_opened) {
    input->format = state->source->head.name;
    input->traits = input_file_traits(state->file);
  }
  reader->channel.error = error;
  reader->is_muted = state->was_opened;
  reader->format = &format;
  reader->was_opened = true;
  const char *outer = signals_blame(input->format);
  int32_t status = state->source->open(reader->state, feed, &format);
  signals_blame(outer);
  reader->is_muted = false;
  reader->format = NULL;
  if (!state->was_opened) {
    input->contents = with_implied(&format);
    input->place_unit = format.place_unit;
    input->frequency = settings->frequency ? settings->frequency : format.frequency;
    input->traits |= format.flags;
    state->was_opened = true;
  }
  if (format.contents & XH_INPUT_RECORDS && format.contents & XH_INPUT_SAMPLES)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source offers both records and samples");
  return check_status(feed, status);
}

static bool open_file(input_set *set, uint32_t input, failure *error) {
  input_state *state = &set->states[input];
  const source_catalogue *sources = &set->settings.sources;
  xh_array files = set->settings.files.count ? set->settings.files : set->settings.paths;
  if (!state->file && !(state->file = input_file_open_as(*XH_AT(xh_string, files, input),
                                                         set->settings.pace, error)))
    return false;
  if (!state->source)
    state->source = sources->choose(sources->context, input_file_probe(state->file), error);
  return state->source != NULL;
}

static bool create_reader(input_set *set, uint32_t input, failure *error) {
  input_state *state = &set->states[input];
  if (!open_file(set, input, error))
    return fail_at_place(error, &set->inputs[input], XH_NO_PLACE);
  struct reader *reader = calloc(1, sizeof *reader);
  void *source_state = calloc(1, (size_t)state->source->head.state_size + 1);
  void **workers = calloc(set->settings.workers, sizeof *workers);
  if (!reader || !source_state || !workers) {
    free(reader);
    free(source_state);
    free(workers);
    return fail_memory(error);
  }
  xh_feed feed = {
      .size = sizeof feed, .probe = input_file_probe(state->file), .event = set->settings.event};
  feed_offer_basics(&feed);
  feed_offer_symbols(&feed);
  feed_offer_events(&feed);
  feed_offer_results(&feed);
  *reader = (struct reader){.channel = {.feed = feed, .reader = reader},
                            .blank_feed = feed,
                            .set = set,
                            .index = input,
                            .state = source_state,
                            .workers = workers};
  state->reader = reader;
  return true;
}

bool reader_open(input_set *set, uint32_t input, failure *error) {
  input_state *state = &set->states[input];
  return state->reader || (create_reader(set, input, error) && open_source(state->reader, error));
}

// Calls `read` or `decode`. XH_FAILED if the input has failed, whatever the source returned.
static int32_t enter(struct channel *channel, int32_t (*callback)(void *, const xh_feed *),
                     struct piece *piece, failure *error) {
  xh_feed *feed = &channel->feed;
  struct reader *reader = channel->reader;
  const xh_source *source = state_of(feed)->source;
  void **worker = &reader->workers[piece->worker];
  channel->error = error;
  if (source->worker_size && !*worker && !(*worker = calloc(1, source->worker_size)))
    return xh_feed_out_of_memory(feed);
  feed->worker = *worker;
  feed->wanted = reader->set->wanted & (reader->tape ? ~XH_FEED_SPARE_CORE : ~0u);
  feed->wanted_results = figures_ready_wishes(&reader->set->results->plain);
  channel->piece = piece;
  const char *outer = signals_blame(source->head.name);
  int32_t status = callback(reader->state, feed);
  signals_blame(outer);
  channel->piece = NULL;
  return check_status(feed, status) ? status : XH_FAILED;
}

static bool fill_from_source(struct reader *reader, struct piece *piece, failure *error) {
  const xh_feed *feed = &reader->channel.feed;
  piece->is_last = enter(&reader->channel, state_of(feed)->source->read, piece, error) == XH_DONE;
  if (piece->is_last && input_file_was_cut(state_of(feed)->file))
    feed->repair(feed, "cut_compression", "compressed streams that end early", 1, XH_NO_PLACE);
  return !error->has_failed;
}

bool reader_fill(struct reader *reader, struct piece *piece, failure *error) {
  piece->input = reader->index;
  piece->was_read = true;
  if (!reader->tape)
    return fill_from_source(reader, piece, error);
  piece->is_last = enter(&reader->channel, tape_play, piece, error) == XH_DONE;
  return !error->has_failed;
}

bool reader_may_read_ahead(const input_set *set, uint32_t input) {
  const input_state *state = &set->states[input];
  return set->inputs[input].traits & XH_FORMAT_SIDE_BY_SIDE &&
         set->inputs[input].contents & XH_INPUT_RECORDS && !state->source->decode && !state->file;
}

void reader_read_ahead(input_set *set, uint32_t input, const atomic_bool *is_called_off) {
  failure error = {0};
  struct reader *reader = create_reader(set, input, &error) ? set->states[input].reader : NULL;
  if (!reader || !tape_start(reader)) {
    reader_close(set, input); // and it is tried again in its turn
    return;
  }
  struct piece piece = {0};
  bool is_good = open_source(reader, &error);
  for (bool is_last = false; is_good && !is_last && !*is_called_off; piece_clear(&piece)) {
    is_good =
        fill_from_source(reader, &piece, &error) && tape_add_piece(reader->tape, &piece, &error);
    is_last = piece.is_last;
  }
  piece_deinit(&piece);
  tape_stop(reader, &error);
}

bool reader_decode(struct reader *reader, struct piece *piece, failure *error) {
  struct channel channel = {.feed = reader->blank_feed, .reader = reader};
  const xh_source *source = state_of(&channel.feed)->source;
  if (!piece->was_read)
    return true;
  if (source->decode && enter(&channel, source->decode, piece, error) == XH_FAILED)
    return false;
  uint64_t samples = 0;
  for (size_t i = 0; i < piece->samples.count; i++)
    xh_add_to(&samples, piece->samples.items[i].count);
  if (piece->records.count || samples)
    reader->has_content = true;
  channel.feed.add_counts(&channel.feed, piece->records.count, samples);
  return true;
}

bool reader_review(struct reader *reader, xh_review review, failure *error) {
  const xh_feed *feed = &reader->channel.feed;
  const xh_source *source = state_of(feed)->source;
  review.is_empty = !reader->has_content;
  review.frequency = input_of(feed)->frequency;
  reader->channel.error = error;
  reader->is_advising = true;
  const char *outer = signals_blame(source->head.name);
  reader->set->settings.sources.review(source, input_of(feed)->traits, reader->state, feed,
                                       &review);
  signals_blame(outer);
  reader->is_advising = false;
  if (review.is_empty)
    (void)xh_feed_fail(feed, XH_NO_PLACE,
                       "the trace is empty: it holds no calls and no samples. Did the program run "
                       "long enough, and was it built or started for tracing?");
  return !error->has_failed;
}

static void close_source(const input_set *set, input_state *state) {
  struct reader *reader = state->reader;
  if (!reader)
    return;
  const xh_source *source = state->source;
  const char *outer = signals_blame(source->head.name);
  for (unsigned i = 0; i < set->settings.workers; i++) {
    if (reader->workers[i] && source->close_worker)
      source->close_worker(reader->state, reader->workers[i]);
    free(reader->workers[i]);
  }
  if (source->close && reader->was_opened)
    source->close(reader->state);
  signals_blame(outer);
  tape_destroy(reader->tape);
  free(reader->workers);
  free(reader->state);
  free(reader);
  state->reader = NULL;
}

void reader_close(input_set *set, uint32_t input) {
  input_state *state = &set->states[input];
  close_source(set, state);
  input_file_close(state->file);
  state->file = NULL;
}

static uint64_t earliest_time(struct reader *reader, failure *error) {
  struct piece piece = {0};
  uint64_t first = UINT64_MAX;
  for (bool is_last = false;
       !is_last && reader_fill(reader, &piece, error) && reader_decode(reader, &piece, error);
       piece_clear(&piece)) {
    for (size_t i = 0; i < piece.records.count; i++)
      first = xh_least(first, piece.records.items[i].time);
    for (size_t i = 0; i < piece.samples.count; i++)
      first = xh_least(first, piece.samples.items[i].time);
    is_last = piece.is_last;
  }
  piece_deinit(&piece);
  return first;
}

bool reader_find_first_time(input_set *set, uint32_t input, uint64_t *time, failure *error) {
  input_state *state = &set->states[input];
  if (!reader_open(set, input, error) ||
      !metrics_bind(&set->results->metrics, &set->inputs[input], state->lead, error))
    return false;
  bool is_pipe = input_file_is_pipe(state->file);
  if (is_pipe && input_file_length(state->file, error) < 0)
    return fail_at_place(error, &set->inputs[input], XH_NO_PLACE);
  state->reader->is_muted = true;
  *time = earliest_time(state->reader, error);
  close_source(set, state);
  if (is_pipe)
    input_file_rewind(state->file);
  else
    reader_close(set, input);
  return !error->has_failed;
}
