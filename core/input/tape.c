#include "input/tape.h"

#include "accountant/packed_details.h"
#include "base/descriptor.h"
#include "base/scratch.h"
#include "input/tape_calls.h"

#include <unistd.h>

enum { WORDS_IN_MEMORY = 1 << 15 };

// Its words are the records and then the details.
typedef struct taped_piece {
  size_t record_count;
  size_t detail_count;
  size_t word_count;
  size_t end_call; // the calls before this one come before it
} taped_piece;

struct tape {
  struct waiting_calls calls;
  XH_VECTOR(taped_piece) pieces;
  word_list words;  // those that follow the file's
  word_list loaded; // of the piece being played
  int descriptor;
  uint64_t file_words;
  size_t next_piece;
  uint64_t next_word;
  failure ending;
};

bool tape_start(struct reader *reader) {
  if (!(reader->tape = calloc(1, sizeof *reader->tape)))
    return false;
  reader->tape->descriptor = -1;
  waiting_calls_divert(&reader->tape->calls, reader);
  return true;
}

void tape_destroy(struct tape *tape) {
  if (!tape)
    return;
  if (tape->descriptor >= 0)
    close(tape->descriptor);
  waiting_calls_deinit(&tape->calls);
  free(tape->pieces.items);
  free(tape->words.items);
  free(tape->loaded.items);
  free(tape);
}

static bool spill(struct tape *tape, failure *error) {
  if (tape->descriptor < 0 && (tape->descriptor = scratch_open(error)) < 0)
    return false;
  size_t count = tape->words.count;
  tape->file_words += count;
  tape->words.count = 0;
  return scratch_append(tape->descriptor, tape->words.items, count * sizeof(uint64_t), error);
}

bool tape_add_piece(struct tape *tape, const struct piece *piece, failure *error) {
  size_t start = tape->words.count;
  bool has_room =
      words_put_bytes(&tape->words, piece->records.items, piece->records.count * sizeof(xh_record));
  for (size_t i = 0; has_room && i < piece->details.count; i++)
    has_room = detail_pack(&tape->words, &piece->details.items[i]);
  taped_piece added = {piece->records.count, piece->details.count, tape->words.count - start,
                       tape->calls.all.count};
  if (!has_room || (added.word_count && !XH_PUSH(tape->pieces, added)))
    return fail_memory(error);
  return tape->words.count < WORDS_IN_MEMORY || spill(tape, error);
}

void tape_stop(struct reader *reader, const failure *ending) {
  reader->tape->ending = *ending;
  reader->channel.feed = reader->blank_feed;
}

// A piece lies either in the file or in memory. NULL if the input has failed.
static uint64_t *load(struct tape *tape, const xh_feed *feed, size_t count) {
  uint64_t first = tape->next_word;
  tape->next_word += count;
  if (first >= tape->file_words)
    return tape->words.items + (first - tape->file_words);
  if (!XH_RESERVE(tape->loaded, count))
    (void)xh_feed_out_of_memory(feed);
  else if (descriptor_read(tape->descriptor, first * sizeof(uint64_t), tape->loaded.items,
                           count * sizeof(uint64_t)) != (int64_t)(count * sizeof(uint64_t)))
    (void)xh_feed_fail(feed, XH_NO_PLACE, "cannot read back a temporary file in %s",
                       xh_scratch_folder());
  else
    return tape->loaded.items;
  return NULL;
}

static int32_t play_piece(struct tape *tape, const xh_feed *feed, taped_piece next) {
  uint64_t *words = load(tape, feed, next.word_count);
  xh_record *records = feed->reserve(feed, (uint32_t)next.record_count, sizeof *records);
  if (!words || !records)
    return XH_FAILED;
  const index_list *functions = &tape->calls.functions, *threads = &tape->calls.threads;
  memcpy(records, words, next.record_count * sizeof *records);
  for (xh_record *record = records; record < records + next.record_count; record++) {
    record->function = record->function ? index_in(functions, record->function - 1) : 0;
    record->thread = index_in(threads, record->thread);
  }
  feed->commit(feed, (uint32_t)next.record_count);
  words += next.record_count * sizeof *records / sizeof *words;
  for (size_t i = 0; i < next.detail_count; i++) {
    xh_detail detail;
    words = detail_unpack(words, &detail);
    feed->add_detail(feed, &detail, sizeof detail);
  }
  return XH_OK;
}

int32_t tape_play(void *state, const xh_feed *feed) {
  (void)state;
  struct tape *tape = reader_of(feed)->tape;
  if (tape->next_piece < tape->pieces.count) {
    taped_piece next = tape->pieces.items[tape->next_piece++];
    waiting_calls_make(&tape->calls, feed, next.end_call);
    return play_piece(tape, feed, next);
  }
  waiting_calls_make(&tape->calls, feed, tape->calls.all.count);
  if (!tape->ending.has_failed)
    return XH_DONE;
  failure_set(channel_of(feed)->error, tape->ending.is_usage, "%s", tape->ending.text);
  return XH_FAILED;
}
