/* The feed's bytes, messages, facts and threads. */
#include "input/feed.h"

#include "base/message.h"
#include "base/read_files.h"

#include <inttypes.h>

static int64_t read_next(const xh_feed *feed, void *buffer, uint64_t size) {
  int64_t count;
  IN_INPUT(feed, count = input_file_read(state_of(feed)->file, buffer, size, error));
  return count;
}

static int64_t read_some(const xh_feed *feed, void *buffer, uint64_t size) {
  int64_t count;
  IN_INPUT(feed, count = input_file_read_some(state_of(feed)->file, buffer, size, error));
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

// A thousand logs of one recorder would each get the same advice.
static bool is_old_advice(const xh_feed *feed, const char *text) {
  xh_strings *advice = &set_of(feed)->advice;
  size_t known = advice->texts.count;
  return reader_of(feed)->is_advising && xh_strings_number(advice, text, strlen(text)) < known;
}

// Only the first few inputs that have notes get to say them.
static bool is_one_note_too_many(const xh_feed *feed, uint32_t level) {
  input_set *set = set_of(feed);
  input_state *state = state_of(feed);
  if (level != XH_NOTE)
    return false;
  pthread_mutex_lock(&set->lock);
  if (!state->noting_rank)
    state->noting_rank = ++set->noting_inputs;
  pthread_mutex_unlock(&set->lock);
  return state->noting_rank > MOST_NOTING_INPUTS;
}

static void report(const xh_feed *feed, uint32_t level, uint64_t place, const char *text) {
  struct reader *reader = reader_of(feed);
  failure *error = channel_of(feed)->error;
  if (reader->format)
    input_of(feed)->place_unit = reader->format->place_unit;
  if (level != XH_ERROR && !reader->is_muted && !is_old_advice(feed, text) &&
      !is_one_note_too_many(feed, level)) {
    message(level, "%s: %s%s%s", input_name(input_of(feed)->path),
            xh_place_label(input_of(feed), place).text, place == XH_NO_PLACE ? "" : ": ", text);
  } else if (level == XH_ERROR && !error->has_failed) {
    failure_set(error, false, "%s", text);
    fail_at_place(error, input_of(feed), place);
  }
}

static void repair(const xh_feed *feed, const char *name, const char *description, uint64_t count,
                   uint64_t place) {
  struct reader *reader = reader_of(feed);
  if (reader->is_muted || count == 0)
    return;
  if (reader->set->settings.is_strict)
    (void)xh_feed_fail(feed, place,
                       "--strict allows no repair, and this needs one: %s (%" PRIu64 ")",
                       description, count);
  xh_repair noted = {count, place, reader->index, 0, name, description};
  repair_log_note(&reader->set->repairs, noted, channel_of(feed)->error);
}

static const char *keep_text(const xh_feed *feed, const char *text) {
  input_set *set = set_of(feed);
  pthread_mutex_lock(&set->lock);
  const char *kept = xh_strings_keep(&set->texts, text);
  pthread_mutex_unlock(&set->lock);
  if (!kept)
    (void)xh_feed_out_of_memory(feed);
  return kept;
}

static void fact(const xh_feed *feed, const char *key, const char *value) {
  input_state *state = state_of(feed);
  xh_fact kept = {keep_text(feed, key), keep_text(feed, value)};
  pthread_mutex_lock(&set_of(feed)->lock);
  size_t at = 0;
  while (at < state->facts.count && state->facts.items[at].key != kept.key)
    at++;
  if (kept.key && kept.value && XH_EXTEND(state->facts, at + 1))
    state->facts.items[at] = kept;
  else
    (void)xh_feed_out_of_memory(feed);
  input_of(feed)->facts = XH_VIEW(state->facts);
  pthread_mutex_unlock(&set_of(feed)->lock);
}

static void note_file(const xh_feed *feed, const char *path) {
  (void)feed;
  read_files_note(path);
}

static uint32_t thread(const xh_feed *feed, int64_t process_id, int64_t thread_id) {
  uint32_t index;
  IN_INPUT(feed, index = threads_index(&set_of(feed)->threads, process_id, thread_id, error));
  return index;
}

// Reading runs ahead of the lens, by as many pieces as there are workers. If the lens saw names at
// once, its results would depend on that.
static void give_name(const xh_feed *feed, naming given) {
  input_set *set = set_of(feed);
  struct piece *piece = channel_of(feed)->piece;
  if (set->has_final_names)
    return;
  if (!piece || !feed_has_events(feed) || !(set->wanted & XH_FEED_EARLY_NAMES))
    IN_INPUT(feed, inputs_take_name(set, reader_of(feed)->index, given, error));
  else if ((given.name = feed->keep_text(feed, given.name)) && !XH_PUSH(piece->namings, given))
    (void)xh_feed_out_of_memory(feed);
}

static void name_thread(const xh_feed *feed, uint32_t index, const char *name) {
  if (index != XH_NONE)
    give_name(feed, (naming){index, 0, name});
}

static void name_process(const xh_feed *feed, int64_t process_id, const char *name) {
  give_name(feed, (naming){XH_NONE, process_id, name});
}

static void take_turn(const xh_feed *feed) {
  struct piece *piece = channel_of(feed)->piece;
  if (piece && piece->turn)
    piece->turn->take(piece->turn);
}

static void end_turn(const xh_feed *feed) {
  struct piece *piece = channel_of(feed)->piece;
  if (piece && piece->turn)
    piece->turn->end(piece->turn);
}

void feed_offer_basics(xh_feed *feed) {
  feed->read = read_next;
  feed->read_some = read_some;
  feed->read_at = read_at;
  feed->length = length;
  feed->report = report;
  feed->repair = repair;
  feed->keep_text = keep_text;
  feed->fact = fact;
  feed->note_file = note_file;
  feed->take_turn = take_turn;
  feed->end_turn = end_turn;
  feed->thread = thread;
  feed->name_thread = name_thread;
  feed->name_process = name_process;
}
