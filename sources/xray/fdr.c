// The source for XRay's flight data recorder logs.
#include "base/bytes.h"
#include "base/limits.h"
#include "xray/fdr_buffers.h"
#include "xray/ids.h"

#include <inttypes.h>
#include <xhost/kit/feed.h>

// A batch ends early once its arguments and payloads take this much.
enum { BATCH_DETAIL_BYTES = 1 << 20 };

typedef struct fdr_source {
  fdr_cursor cursor;
  fdr_buffers buffers;
  bool has_buffers;
  size_t next_buffer;
  const fdr_buffer *buffer; // the one being read, or NULL
  fdr_kind previous;
  uint32_t thread; // XH_NONE until the buffer's first CPU record
  uint16_t cpu;
  uint64_t time;
  uint64_t typed_events;
  xray_ids ids;
  XH_VECTOR(uint64_t) arguments;
} fdr_source;

typedef struct batch {
  xh_record *records;
  uint32_t count;
  size_t detail_bytes;
} batch;

static int32_t fdr_probe(const xh_probe *probe) {
  xray_header header;
  if (!xray_header_parse(probe, &header) || header.type != XRAY_TYPE_FDR)
    return XH_PROBE_NO;
  fdr_kind first = header.version == 1 ? FDR_NEW_BUFFER : FDR_EXTENTS;
  bool has_buffer = fdr_kind_of(probe->head[XRAY_HEADER_SIZE], header.is_big_endian) == first;
  return has_buffer ? XH_PROBE_SURE : XH_PROBE_MAYBE;
}

static int32_t fdr_open(void *state, const xh_feed *feed, xh_format *format) {
  fdr_source *source = state;
  source->cursor.feed = feed;
  if (!xray_header_parse(feed->probe, &source->cursor.header))
    return xh_feed_fail(feed, 0, "this is no FDR log");
  xray_header_describe(&source->cursor.header, feed, format);
  format->flags |= XH_FORMAT_SHORT_OBJECT_IDS;
  return XH_OK;
}

// The file has the ring's slots in order, so once the ring has wrapped the oldest may be anywhere.
static int compare_ages(const void *left_item, const void *right_item) {
  const fdr_buffer *left = left_item, *right = right_item;
  if (left->seconds != right->seconds)
    return XH_COMPARE(left->seconds, right->seconds);
  if (left->microseconds != right->microseconds)
    return XH_COMPARE(left->microseconds, right->microseconds);
  if (left->first_ticks != right->first_ticks)
    return XH_COMPARE(left->first_ticks, right->first_ticks);
  return XH_COMPARE(left->start, right->start);
}

// The hot loop, compiled once for each byte order. It stops before any other kind of record.
__attribute__((always_inline)) static inline size_t
decode_functions(fdr_source *source, xh_record *restrict records, size_t most, bool is_big_endian) {
  const fdr_cursor *cursor = &source->cursor;
  const uint8_t *bytes = cursor->window.bytes.items + (cursor->offset - cursor->window.start);
  // Copying the fields behind `function` from here takes two stores, not five.
  enum { REST = offsetof(xh_record, thread) };
  xh_record models[XH_RECORD_ENTRY_WITH_ARGUMENTS + 1];
  for (uint8_t kind = 0; kind <= XH_RECORD_ENTRY_WITH_ARGUMENTS; kind++)
    models[kind] = (xh_record){.thread = source->thread, .cpu = source->cpu, .kind = kind};
  uint64_t time = source->time, place = cursor->offset;
  xh_record *record = records;
  for (; record < records + most; record++, bytes += FDR_FUNCTION_SIZE) {
    uint32_t word = load_u32(bytes, is_big_endian);
    if (!fdr_is_function(word, is_big_endian))
      break;
    int32_t id = (int32_t)fdr_function_id(word, is_big_endian);
    time += load_u32(bytes + 4, is_big_endian);
    record->time = time;
    record->place = place;
    place += FDR_FUNCTION_SIZE;
    memcpy((char *)record + REST, (char *)&models[fdr_function_kind(word, is_big_endian)] + REST,
           sizeof *record - REST);
    record->function = xray_function_index(&source->ids, cursor->feed, id);
  }
  source->time = time;
  return (size_t)(record - records);
}

// Takes the function records that come next, as far as the window holds them.
__attribute__((noinline)) static void add_run(fdr_source *source, batch *into) {
  fdr_cursor *cursor = &source->cursor;
  uint64_t size = byte_window_holds(&cursor->window, cursor->offset);
  if (size > cursor->end - cursor->offset)
    size = cursor->end - cursor->offset;
  size_t most = (size_t)size / FDR_FUNCTION_SIZE;
  if (most > XH_BATCH_SIZE - into->count)
    most = XH_BATCH_SIZE - into->count;
  if (most == 0)
    return;
  xh_record *records = into->records + into->count;
  size_t count = cursor->header.is_big_endian ? decode_functions(source, records, most, true)
                                              : decode_functions(source, records, most, false);
  cursor->offset += count * FDR_FUNCTION_SIZE;
  into->count += (uint32_t)count;
}

static xh_record *add_record(fdr_source *source, batch *into, const fdr_record *stored) {
  source->time += (uint64_t)stored->delta;
  xh_record *record = &into->records[into->count++];
  *record = (xh_record){
      .time = source->time, .place = stored->place, .thread = source->thread, .cpu = source->cpu};
  return record;
}

static void add_function(fdr_source *source, batch *into, const fdr_record *stored) {
  xh_record *record = add_record(source, into, stored);
  record->kind = stored->function_kind;
  record->function = xray_function_index(&source->ids, source->cursor.feed, (int32_t)stored->id);
  add_run(source, into);
}

static void add_event(fdr_source *source, batch *into, const fdr_record *stored) {
  const xh_feed *feed = source->cursor.feed;
  bool is_typed = stored->kind == FDR_TYPED_EVENT;
  xh_record *record = add_record(source, into, stored);
  record->kind = is_typed ? XH_RECORD_TYPED_EVENT : XH_RECORD_CUSTOM_EVENT;
  if (!is_typed && source->cursor.header.version < 5)
    record->time = stored->value;
  if (!is_typed && source->cursor.header.version == 4)
    record->cpu = stored->cpu;
  xh_detail detail = {
      .data = stored->payload, .data_size = stored->payload_size, .event_type = stored->event_type};
  record->detail = feed->add_detail(feed, &detail, sizeof detail);
  into->detail_bytes += stored->payload_size;
  source->typed_events += is_typed;
}

// Gives the batch's last record this argument, and those that follow it.
static int32_t add_arguments(fdr_source *source, batch *into, fdr_record stored) {
  fdr_cursor *cursor = &source->cursor;
  const xh_feed *feed = cursor->feed;
  source->arguments.count = 0;
  do {
    if (source->arguments.count == MAX_DETAIL_BYTES / sizeof stored.value)
      return xh_feed_fail(feed, stored.place, "a call has more than the limit of %zu arguments",
                          source->arguments.count);
    if (!XH_PUSH(source->arguments, stored.value))
      return xh_feed_out_of_memory(feed);
  } while (fdr_cursor_peek(cursor) == FDR_ARGUMENT &&
           fdr_cursor_next(cursor, &stored) == FDR_GOT_RECORD);
  xh_record *record = &into->records[into->count - 1];
  xh_detail detail = {.arguments = XH_VIEW(source->arguments)};
  record->detail = feed->add_detail(feed, &detail, sizeof detail);
  if (record->kind == XH_RECORD_ENTRY)
    record->kind = XH_RECORD_ENTRY_WITH_ARGUMENTS;
  into->detail_bytes += source->arguments.count * sizeof stored.value;
  return XH_OK;
}

static void move_to_cpu(fdr_source *source, const fdr_record *stored) {
  const xh_feed *feed = source->cursor.feed;
  if (source->thread == XH_NONE)
    source->thread = feed->thread(feed, source->buffer->process_id, source->buffer->thread_id);
  source->cpu = stored->cpu;
  source->time = stored->value;
}

// Damage costs the rest of its buffer, since times are relative and nothing marks a record's start.
static int32_t take_record(fdr_source *source, batch *into) {
  fdr_cursor *cursor = &source->cursor;
  fdr_record stored;
  fdr_step step = fdr_cursor_next(cursor, &stored);
  if (step == FDR_FAILED)
    return XH_FAILED;
  if (step == FDR_GOT_RECORD && !fdr_may_follow(source->previous, stored.kind)) {
    cursor->offset = stored.place;
    step = FDR_GARBAGE;
  }
  if (step != FDR_GOT_RECORD) {
    fdr_buffer_count_loss(source->buffer, cursor, step);
    source->buffer = NULL;
    return XH_OK;
  }
  source->previous = stored.kind;
  if (stored.kind == FDR_FUNCTION)
    add_function(source, into, &stored);
  else if (stored.kind == FDR_ARGUMENT)
    return add_arguments(source, into, stored);
  else if (stored.kind == FDR_CUSTOM_EVENT || stored.kind == FDR_TYPED_EVENT)
    add_event(source, into, &stored);
  else if (stored.kind == FDR_CPU)
    move_to_cpu(source, &stored);
  else if (stored.kind == FDR_WRAP)
    source->time = stored.value;
  return XH_OK;
}

static int32_t enter_next_buffer(fdr_source *source) {
  if (source->next_buffer == source->buffers.count)
    return XH_DONE;
  source->buffer = &source->buffers.items[source->next_buffer++];
  source->previous = FDR_NOTHING;
  source->thread = XH_NONE;
  fdr_cursor_enter(&source->cursor, source->buffer);
  return XH_OK;
}

// A batch never ends between a function record and its arguments.
static bool is_finished(fdr_source *source, const batch *into) {
  if (into->count < XH_BATCH_SIZE && into->detail_bytes < BATCH_DETAIL_BYTES)
    return false;
  return !source->buffer || fdr_cursor_peek(&source->cursor) != FDR_ARGUMENT;
}

// Whole records that go missing leave no trace, so this cannot be counted as a repair.
static void warn_of_typed_events(const fdr_source *source, const xh_feed *feed) {
  if (source->typed_events)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "for each typed event (%" PRIu64 " here) the XRay runtime cuts 16 bytes off the "
                   "end of a buffer, so records may be missing; custom events lose nothing",
                   source->typed_events);
}

static int32_t fdr_read(void *state, const xh_feed *feed) {
  fdr_source *source = state;
  if (!source->has_buffers) {
    if (!fdr_buffers_find(&source->buffers, &source->cursor))
      return XH_FAILED;
    XH_SORT(source->buffers, compare_ages);
    source->has_buffers = true;
  }
  batch into = {.records = feed->reserve(feed, XH_BATCH_SIZE, sizeof(xh_record))};
  if (!into.records)
    return XH_FAILED;
  int32_t status = XH_OK;
  while (status == XH_OK && !is_finished(source, &into))
    status = source->buffer ? take_record(source, &into) : enter_next_buffer(source);
  feed->commit(feed, into.count);
  if (status == XH_DONE)
    warn_of_typed_events(source, feed);
  return status;
}

static void fdr_close(void *state) {
  fdr_source *source = state;
  byte_window_deinit(&source->cursor.window);
  free(source->buffers.items);
  free(source->arguments.items);
  xray_ids_deinit(&source->ids);
}

const xh_source xray_fdr_source = {
    .head = XH_SOURCE_HEAD("xray-fdr", fdr_source, "XRay flight data recorder logs"),
    .probe = fdr_probe,
    .open = fdr_open,
    .read = fdr_read,
    .close = fdr_close,
};
