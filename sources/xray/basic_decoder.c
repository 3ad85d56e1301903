#include "xray/basic_decoder.h"

#include "xray/basic_fast.h"

#include <xhost/kit/feed.h>

typedef struct basic_thread {
  basic_history history;
  uint32_t index;
} basic_thread;

typedef enum progress { GOES_ON, NEEDS_MORE, HAS_FAILED } progress;

// The thread that is being decoded: a part of the past, or of a run.
typedef struct current_thread {
  basic_record *last; // NULL before the first record
  uint32_t index;
} current_thread;

// A crash can leave blocks of zeros, which would read as entries.
static bool is_blank(basic_record raw) {
  return !raw.function && !raw.value && !raw.thread && !raw.process && !raw.kind;
}

static void decode_run(const basic_decoder *decoder, basic_block *block, current_thread thread) {
  bool is_big_endian = decoder->header->is_big_endian;
  basic_record raw = basic_function_at(block->next, is_big_endian);
  if (!basic_is_call_event(block->next) || raw.thread != thread.last->thread ||
      raw.process != thread.last->process || raw.value < thread.last->value || is_blank(raw))
    return;
  xh_record first = {.place = basic_offset_of(block, block->next), .thread = thread.index};
  size_t count = basic_decode_fast(&decoder->ids, block->next, block->stop - BASIC_RECORD_SIZE,
                                   block->out, first, is_big_endian);
  block->next += count * BASIC_RECORD_SIZE;
  block->out += count;
}

static progress out_of_memory(const xh_feed *feed) {
  (void)xh_feed_out_of_memory(feed);
  return HAS_FAILED;
}

// Whether it could begin the second copy of what a fork left in a buffer.
static bool is_suspect(const basic_past *past, basic_record raw) {
  uint32_t number = xh_map_find(&past->numbers, basic_thread_key(raw));
  if (number == XH_NONE)
    return false;
  basic_record last = past->threads.items[number].history.last;
  return raw.value < last.value ||
         (past->current->history.last.process != raw.process && basic_is_same_event(raw, last));
}

// Sets `past->current`. False when memory runs out.
static bool switch_thread(basic_past *past, basic_record raw, uint32_t index) {
  uint32_t number = XH_RESERVE(past->threads, past->threads.count + 1)
                        ? xh_map_number(&past->numbers, basic_thread_key(raw))
                        : XH_NONE;
  if (number == XH_NONE)
    return false;
  if (number == past->threads.count)
    past->threads.items[past->threads.count++] = (basic_thread){{raw, raw}, index};
  past->has_several_processes |= raw.process != past->threads.items[0].history.first.process;
  past->current = &past->threads.items[number];
  return true;
}

bool basic_past_accepts(basic_past *past, const basic_run *run) {
  if (is_suspect(past, run->ends.first) || !switch_thread(past, run->ends.first, run->thread))
    return false;
  past->current->history.last = run->ends.last;
  return true;
}

static uint32_t index_of(basic_decoder *decoder, const basic_block *block, basic_record raw) {
  uint32_t number =
      block->past ? xh_map_find(&block->past->numbers, basic_thread_key(raw)) : XH_NONE;
  return number != XH_NONE
             ? block->past->threads.items[number].index
             : xray_thread_index(decoder->ids.shared, block->feed, raw.process, raw.thread);
}

// Collects the arguments behind a function record, and returns where they end, or NULL.
static const uint8_t *gather_arguments(basic_decoder *decoder, const basic_block *block,
                                       basic_record owner) {
  const xray_header *header = decoder->header;
  decoder->arguments.count = 0;
  const uint8_t *next = block->next + BASIC_RECORD_SIZE;
  for (; next < block->end; next += BASIC_RECORD_SIZE) {
    basic_record raw = basic_record_at(next, header->is_big_endian);
    if (raw.type != BASIC_ARGUMENT || raw.function != owner.function ||
        raw.thread != owner.thread || (header->version >= 3 && raw.process != owner.process))
      break;
    if (!XH_PUSH(decoder->arguments, raw.value))
      return NULL;
  }
  return next;
}

static bool may_have_more_arguments(const basic_block *block, basic_record raw,
                                    const uint8_t *end) {
  bool is_exit = raw.kind == XH_RECORD_EXIT || raw.kind == XH_RECORD_TAIL_EXIT;
  return end == block->end && !block->is_last && !(block->is_idle && is_exit);
}

static progress note_run(basic_decoder *decoder, const basic_block *block, basic_record raw,
                         current_thread *thread) {
  if (thread->last && basic_thread_key(raw) == basic_thread_key(*thread->last))
    return raw.value < thread->last->value ? NEEDS_MORE : GOES_ON;
  basic_run run = {
      {raw, raw}, index_of(decoder, block, raw), basic_offset_of(block, block->next), block->out};
  if (!XH_PUSH(decoder->runs, run))
    return out_of_memory(block->feed);
  *thread = (current_thread){&decoder->runs.items[decoder->runs.count - 1].ends.last, run.thread};
  return GOES_ON;
}

// `repeated` is set to how many records from here on are a second copy.
static progress consult_past(basic_decoder *decoder, const basic_block *block, basic_record raw,
                             current_thread *thread, size_t *repeated) {
  basic_past *past = block->past;
  if (is_suspect(past, raw)) {
    basic_stretch stretch = {block->next,
                             (size_t)(block->end - block->next) / BASIC_RECORD_SIZE,
                             decoder->header->is_big_endian,
                             !block->is_last,
                             past->has_several_processes,
                             basic_offset_of(block, block->next),
                             &past->numbers};
    uint32_t number = xh_map_find(&past->numbers, basic_thread_key(raw));
    *repeated = basic_repeated_records(&past->threads.items[number].history, stretch);
  }
  if (*repeated == BASIC_UNDECIDED)
    return NEEDS_MORE;
  if (!switch_thread(past, raw, index_of(decoder, block, raw)))
    return out_of_memory(block->feed);
  *thread = (current_thread){&past->current->history.last, past->current->index};
  return GOES_ON;
}

static progress decode_function(basic_decoder *decoder, basic_block *block, basic_record raw,
                                current_thread *thread) {
  const xh_feed *feed = block->feed;
  uint64_t place = basic_offset_of(block, block->next);
  const uint8_t *end = gather_arguments(decoder, block, raw);
  if (!end)
    return out_of_memory(feed);
  if (decoder->arguments.count >= BASIC_MAX_HELD) {
    (void)xh_feed_fail(feed, place, "a call has %d arguments or more", BASIC_MAX_HELD);
    return HAS_FAILED;
  }
  size_t repeated = 0;
  progress state = may_have_more_arguments(block, raw, end) ? NEEDS_MORE
                   : block->past ? consult_past(decoder, block, raw, thread, &repeated)
                                 : note_run(decoder, block, raw, thread);
  if (state != GOES_ON)
    return state;
  if (repeated) {
    feed->repair(feed, "fork_repeats", "records dropped that a fork had written twice", repeated,
                 place);
    block->next += repeated * BASIC_RECORD_SIZE;
    return GOES_ON;
  }
  xh_record *record = block->out++;
  basic_store(record, raw, xray_function_index(&decoder->ids, feed, raw.function), thread->index,
              place);
  if (decoder->arguments.count) {
    xh_detail detail = {.arguments = XH_VIEW(decoder->arguments)};
    record->detail = feed->add_detail(feed, &detail, sizeof detail);
  }
  block->next = end;
  *thread->last = raw;
  return GOES_ON;
}

static progress decode_any(basic_decoder *decoder, basic_block *block, current_thread *thread) {
  const xh_feed *feed = block->feed;
  basic_record raw = basic_record_at(block->next, decoder->header->is_big_endian);
  if (basic_is_call_event(block->next) && !is_blank(raw))
    return decode_function(decoder, block, raw, thread);
  if (!block->past)
    return NEEDS_MORE;
  uint64_t place = basic_offset_of(block, block->next);
  if (raw.type == BASIC_ARGUMENT)
    feed->repair(feed, "stray_arguments", "arguments without their call skipped", 1, place);
  else
    xh_feed_stray_bytes(feed, BASIC_RECORD_SIZE, place);
  block->next += BASIC_RECORD_SIZE;
  return GOES_ON;
}

bool basic_decode(basic_decoder *decoder, basic_block *block) {
  current_thread thread = {0};
  progress state = GOES_ON;
  decoder->runs.count = 0;
  while (state == GOES_ON && block->next < block->stop) {
    if (thread.last)
      decode_run(decoder, block, thread);
    state = decode_any(decoder, block, &thread);
  }
  return state != HAS_FAILED;
}

void basic_decoder_deinit(basic_decoder *decoder) {
  xray_ids_deinit(&decoder->ids);
  free(decoder->arguments.items);
  free(decoder->runs.items);
}

void basic_past_deinit(basic_past *past) {
  xh_map_deinit(&past->numbers);
  free(past->threads.items);
}
