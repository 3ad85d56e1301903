#include "xray/fdr_decoder.h"

#include "base/bytes.h"
#include "base/limits.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

// The hot loop, compiled once for each byte order. It stops before any other kind of record.
__attribute__((always_inline)) static inline size_t decode_functions(fdr_decoder *decoder,
                                                                     xh_record *restrict records,
                                                                     size_t most,
                                                                     bool is_big_endian) {
  const fdr_cursor *cursor = &decoder->cursor;
  const uint8_t *bytes = cursor->window.bytes.items + (cursor->offset - cursor->window.start);
  // Copying the fields behind `function` from here takes two stores, not five.
  enum { REST = offsetof(xh_record, thread) };
  xh_record models[XH_RECORD_ENTRY_WITH_ARGUMENTS + 1];
  for (uint8_t kind = 0; kind <= XH_RECORD_ENTRY_WITH_ARGUMENTS; kind++)
    models[kind] = (xh_record){.thread = decoder->at.thread, .cpu = decoder->at.cpu, .kind = kind};
  uint64_t time = decoder->at.time, place = cursor->offset;
  xh_record *record = records;
  for (; record < records + most; record++, bytes += FDR_FUNCTION_SIZE) {
    uint32_t word = load_u32(bytes, is_big_endian);
    uint32_t function;
    if (!fdr_is_function(word, is_big_endian) ||
        !(function =
              xray_known_function(&decoder->ids, (int32_t)fdr_function_id(word, is_big_endian))))
      break;
    time += load_u32(bytes + 4, is_big_endian);
    record->time = time;
    record->place = place;
    place += FDR_FUNCTION_SIZE;
    memcpy((char *)record + REST, (char *)&models[fdr_function_kind(word, is_big_endian)] + REST,
           sizeof *record - REST);
    record->function = function;
  }
  decoder->at.time = time;
  return (size_t)(record - records);
}

__attribute__((noinline)) void fdr_decode_run(fdr_decoder *decoder, uint64_t stop) {
  fdr_cursor *cursor = &decoder->cursor;
  uint64_t size = cursor->offset < stop ? stop - cursor->offset : 0;
  size_t most =
      xh_least(size, byte_window_holds(&cursor->window, cursor->offset)) / FDR_FUNCTION_SIZE;
  if (most == 0)
    return;
  xh_record *records = decoder->records + decoder->count;
  size_t count = cursor->header.is_big_endian ? decode_functions(decoder, records, most, true)
                                              : decode_functions(decoder, records, most, false);
  cursor->offset += count * FDR_FUNCTION_SIZE;
  decoder->count += (uint32_t)count;
}

static xh_record *add_record(fdr_decoder *decoder, const fdr_record *stored) {
  decoder->at.time += (uint64_t)stored->delta;
  xh_record *record = &decoder->records[decoder->count++];
  *record = (xh_record){.time = decoder->at.time,
                        .place = stored->place,
                        .thread = decoder->at.thread,
                        .cpu = decoder->at.cpu};
  return record;
}

static void add_function(fdr_decoder *decoder, const fdr_record *stored) {
  xh_record *record = add_record(decoder, stored);
  record->kind = stored->function_kind;
  record->function = xray_function_index(&decoder->ids, decoder->cursor.feed, (int32_t)stored->id);
}

static void add_event(fdr_decoder *decoder, const fdr_record *stored) {
  const xh_feed *feed = decoder->cursor.feed;
  bool is_typed = stored->kind == FDR_TYPED_EVENT;
  xh_record *record = add_record(decoder, stored);
  record->kind = is_typed ? XH_RECORD_TYPED_EVENT : XH_RECORD_CUSTOM_EVENT;
  if (!is_typed && decoder->cursor.header.version < 5)
    record->time = stored->value;
  if (!is_typed && decoder->cursor.header.version == 4)
    record->cpu = stored->cpu;
  xh_detail detail = {
      .data = stored->payload, .data_size = stored->payload_size, .event_type = stored->event_type};
  record->detail = feed->add_detail(feed, &detail, sizeof detail);
  decoder->typed_events += is_typed;
}

// Gives the batch's last record this argument, and those that follow it.
static int32_t add_arguments(fdr_decoder *decoder, fdr_record stored) {
  fdr_cursor *cursor = &decoder->cursor;
  const xh_feed *feed = cursor->feed;
  decoder->arguments.count = 0;
  do {
    if (decoder->arguments.count == MAX_DETAIL_BYTES / sizeof stored.value)
      return xh_feed_fail(feed, stored.place, "a call has more than the limit of %zu arguments",
                          decoder->arguments.count);
    if (!XH_PUSH(decoder->arguments, stored.value))
      return xh_feed_out_of_memory(feed);
  } while (fdr_cursor_peek(cursor) == FDR_ARGUMENT &&
           fdr_cursor_next(cursor, &stored) == FDR_GOT_RECORD);
  xh_record *record = &decoder->records[decoder->count - 1];
  xh_detail detail = {.arguments = XH_VIEW(decoder->arguments)};
  record->detail = feed->add_detail(feed, &detail, sizeof detail);
  if (record->kind == XH_RECORD_ENTRY)
    record->kind = XH_RECORD_ENTRY_WITH_ARGUMENTS;
  return XH_OK;
}

static void move_to_cpu(fdr_decoder *decoder, const fdr_record *stored) {
  const xh_feed *feed = decoder->cursor.feed;
  if (decoder->at.thread == XH_NONE)
    decoder->at.thread = xray_thread_index(decoder->ids.shared, feed, decoder->buffer->process_id,
                                           decoder->buffer->thread_id);
  decoder->at.cpu = stored->cpu;
  decoder->at.time = stored->value;
}

// Damage costs the rest of its buffer, since times are relative and nothing marks a record's start.
static int32_t take_record(fdr_decoder *decoder) {
  fdr_cursor *cursor = &decoder->cursor;
  fdr_record stored;
  fdr_step step = fdr_cursor_next(cursor, &stored);
  if (step == FDR_FAILED)
    return XH_FAILED;
  if (step == FDR_GOT_RECORD && !fdr_may_follow(decoder->at.previous, stored.kind)) {
    cursor->offset = stored.place;
    step = FDR_GARBAGE;
  }
  if (step != FDR_GOT_RECORD) {
    fdr_buffer_count_loss(decoder->buffer, cursor, step);
    decoder->at.is_over = true;
    return XH_OK;
  }
  decoder->at.previous = stored.kind;
  if (stored.kind == FDR_FUNCTION)
    add_function(decoder, &stored);
  else if (stored.kind == FDR_ARGUMENT)
    return add_arguments(decoder, stored);
  else if (stored.kind == FDR_CUSTOM_EVENT || stored.kind == FDR_TYPED_EVENT)
    add_event(decoder, &stored);
  else if (stored.kind == FDR_CPU)
    move_to_cpu(decoder, &stored);
  else if (stored.kind == FDR_WRAP)
    decoder->at.time = stored.value;
  return XH_OK;
}

bool fdr_decode(fdr_decoder *decoder, uint64_t stop) {
  fdr_cursor *cursor = &decoder->cursor;
  while (!decoder->at.is_over && (cursor->offset < stop || stop == cursor->end ||
                                  (decoder->count && fdr_cursor_peek(cursor) == FDR_ARGUMENT))) {
    if (take_record(decoder) == XH_FAILED)
      return false;
    if (decoder->at.previous == FDR_FUNCTION && !decoder->at.is_over)
      fdr_decode_run(decoder, stop);
  }
  return true;
}

void fdr_decoder_deinit(fdr_decoder *decoder) {
  byte_window_deinit(&decoder->cursor.window);
  xray_ids_deinit(&decoder->ids);
  free(decoder->arguments.items);
}
