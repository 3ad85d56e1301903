#include "xray/fdr_buffers.h"

#include "base/bytes.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

// Extents, new buffer, wall time, process and CPU.
enum { OPENING_SIZE = 5 * FDR_METADATA_SIZE };

typedef struct search {
  fdr_cursor *cursor;
  uint64_t length; // of the file
  uint64_t offset; // where the next buffer should start
  bool has_failed;
} search;

// Whether as many of the opening records as the file still has are of the right kinds.
static bool opens_buffer(search *state, uint64_t offset, uint64_t horizon) {
  static const fdr_kind opening[] = {FDR_EXTENTS, FDR_NEW_BUFFER, FDR_WALL_TIME};
  fdr_cursor *cursor = state->cursor;
  bool is_big_endian = cursor->header.is_big_endian;
  size_t size = (size_t)xh_least(state->length - offset, OPENING_SIZE);
  const uint8_t *bytes = byte_window_view(&cursor->window, cursor->feed, offset, size, horizon);
  state->has_failed |= !bytes;
  if (!bytes || size < FDR_METADATA_SIZE)
    return false;
  uint64_t extents = UINT64_MAX;
  for (size_t i = cursor->header.version == 1, at = 0; i < 3 && at < size && at <= extents;
       i++, at += FDR_METADATA_SIZE) {
    if (fdr_kind_of(bytes[at], is_big_endian) != opening[i])
      return false;
    if (opening[i] == FDR_EXTENTS)
      extents = load_u64(bytes + 1, is_big_endian);
  }
  return true;
}

static void skip_to_buffer(search *state) {
  uint64_t start = state->offset;
  // A buffer nearly always starts here, and then its body is not needed yet.
  if (opens_buffer(state, start, start))
    return;
  do
    state->offset++;
  while (!state->has_failed && state->offset < state->length &&
         !opens_buffer(state, state->offset, state->length));
  xh_feed_stray_bytes(state->cursor->feed, state->offset - start, start);
}

static void measure_by_extents(search *state, fdr_buffer *buffer, uint64_t extents) {
  uint64_t body = buffer->start + FDR_METADATA_SIZE, left = state->length - body;
  buffer->is_cut = extents > left;
  buffer->end = state->offset = body + xh_least(extents, left);
}

// Version 1 has no extents: a buffer closes with a record, and filler pads it to the header's size.
static void measure_by_walking(search *state, fdr_buffer *buffer) {
  fdr_cursor *cursor = state->cursor;
  cursor->offset = buffer->start;
  cursor->end = state->length;
  uint64_t size = cursor->header.buffer_size;
  fdr_record record;
  fdr_step step;
  do
    step = fdr_cursor_next(cursor, &record);
  while (step == FDR_GOT_RECORD && record.kind != FDR_END_OF_BUFFER &&
         fdr_cursor_peek(cursor) != FDR_NEW_BUFFER);
  state->has_failed |= step == FDR_FAILED;
  buffer->end = state->offset = cursor->offset;
  if (step != FDR_GOT_RECORD) {
    buffer->is_cut = step != FDR_GARBAGE && buffer->end - buffer->start != size;
    return;
  }
  uint64_t padded_end = buffer->start + xh_least(size, state->length - buffer->start);
  if (padded_end > buffer->end && !opens_buffer(state, buffer->end, buffer->end))
    state->offset = padded_end;
}

// Returns the extents, if the buffer has them.
static uint64_t read_opening(search *state, fdr_buffer *buffer) {
  fdr_cursor *cursor = state->cursor;
  cursor->offset = buffer->start;
  cursor->end = xh_least(state->length, buffer->start + OPENING_SIZE);
  uint64_t extents = 0;
  fdr_record record;
  fdr_step step;
  while ((step = fdr_cursor_next(cursor, &record)) == FDR_GOT_RECORD) {
    if (record.kind == FDR_EXTENTS && record.place == buffer->start) {
      extents = record.value;
    } else if (record.kind == FDR_NEW_BUFFER) {
      buffer->thread_id = record.id;
      buffer->process_id = cursor->header.version == 2 ? record.id : 0;
    } else if (record.kind == FDR_PROCESS) {
      buffer->process_id = record.id;
    } else if (record.kind == FDR_WALL_TIME) {
      buffer->seconds = record.value;
      buffer->microseconds = record.microseconds;
    } else if (record.kind == FDR_CPU) {
      buffer->first_ticks = record.value;
      break;
    }
  }
  state->has_failed |= step == FDR_FAILED;
  return extents;
}

bool fdr_buffers_find(fdr_buffers *buffers, fdr_cursor *cursor) {
  int64_t length = cursor->feed->length(cursor->feed);
  search state = {cursor, (uint64_t)length, XRAY_HEADER_SIZE, .has_failed = length < 0};
  while (!state.has_failed && state.offset < state.length) {
    skip_to_buffer(&state);
    if (state.has_failed || state.offset == state.length)
      break;
    fdr_buffer buffer = {.start = state.offset};
    uint64_t extents = read_opening(&state, &buffer);
    if (cursor->header.version == 1)
      measure_by_walking(&state, &buffer);
    else
      measure_by_extents(&state, &buffer, extents);
    if (!XH_PUSH(*buffers, buffer))
      return xh_feed_no_memory(cursor->feed);
  }
  return !state.has_failed;
}

void fdr_buffer_count_loss(const fdr_buffer *buffer, const fdr_cursor *cursor, fdr_step step) {
  const xh_feed *feed = cursor->feed;
  if (buffer->is_cut || step == FDR_CUT)
    xray_count_cut_buffer(feed, cursor->offset);
  if (cursor->offset < buffer->end)
    xh_feed_stray_bytes(feed, buffer->end - cursor->offset, cursor->offset);
}
