#include "xray/fdr_record.h"

#include "base/bytes.h"
#include "base/limits.h"

#include <xhost/kit/feed.h>

fdr_kind fdr_kind_of(uint8_t first_byte, bool is_big_endian) {
  if (!(first_byte & (is_big_endian ? 0x80 : 1)))
    return FDR_FUNCTION;
  unsigned kind = is_big_endian ? first_byte & 0x7f : first_byte >> 1;
  return kind <= FDR_PROCESS ? (fdr_kind)kind : FDR_UNKNOWN;
}

const char *fdr_kind_name(fdr_kind kind) {
  static const char *const names[] = {[FDR_NEW_BUFFER] = "a new buffer record",
                                      [FDR_END_OF_BUFFER] = "an end of buffer record",
                                      [FDR_CPU] = "a CPU record",
                                      [FDR_WRAP] = "a TSC wrap record",
                                      [FDR_WALL_TIME] = "a wall time record",
                                      [FDR_CUSTOM_EVENT] = "a custom event",
                                      [FDR_ARGUMENT] = "an argument record",
                                      [FDR_EXTENTS] = "an extents record",
                                      [FDR_TYPED_EVENT] = "a typed event",
                                      [FDR_PROCESS] = "a process record",
                                      [FDR_FUNCTION] = "a function record",
                                      [FDR_UNKNOWN] = "an unknown record",
                                      [FDR_NOTHING] = "the start of a buffer"};
  return names[kind];
}

bool fdr_may_follow(fdr_kind previous, fdr_kind next) {
  enum {
    CALL = 1 << FDR_FUNCTION | 1 << FDR_ARGUMENT,
    BODY = CALL | 1 << FDR_CPU | 1 << FDR_WRAP | 1 << FDR_CUSTOM_EVENT | 1 << FDR_TYPED_EVENT,
  };
  static const unsigned forerunners[FDR_NOTHING + 1] = {
      [FDR_EXTENTS] = 1 << FDR_NOTHING,
      [FDR_NEW_BUFFER] = 1 << FDR_NOTHING | 1 << FDR_EXTENTS,
      [FDR_WALL_TIME] = 1 << FDR_NEW_BUFFER,
      [FDR_PROCESS] = 1 << FDR_WALL_TIME,
      [FDR_CPU] = 1 << FDR_WALL_TIME | 1 << FDR_PROCESS | BODY,
      [FDR_WRAP] = BODY,
      [FDR_CUSTOM_EVENT] = BODY,
      [FDR_TYPED_EVENT] = BODY,
      [FDR_FUNCTION] = BODY,
      [FDR_ARGUMENT] = CALL,
      [FDR_END_OF_BUFFER] = BODY};
  return forerunners[next] >> previous & 1;
}

static bool parse_function(const uint8_t *bytes, bool is_big_endian, fdr_record *record) {
  uint32_t word = load_u32(bytes, is_big_endian);
  record->function_kind = (uint8_t)fdr_function_kind(word, is_big_endian);
  record->id = fdr_function_id(word, is_big_endian);
  record->delta = load_u32(bytes + 4, is_big_endian);
  return fdr_is_function(word, is_big_endian);
}

static bool parse_event(const uint8_t *fields, const xray_header *header, fdr_record *record) {
  bool is_big_endian = header->is_big_endian;
  record->payload_size = load_u32(fields, is_big_endian);
  if (record->kind == FDR_CUSTOM_EVENT && header->version < 5) {
    record->value = load_u64(fields + 4, is_big_endian);
    record->cpu = load_u16(fields + 12, is_big_endian);
  } else {
    record->delta = (int32_t)load_u32(fields + 4, is_big_endian);
  }
  if (record->kind == FDR_TYPED_EVENT)
    record->event_type = load_u16(fields + 8, is_big_endian);
  return record->payload_size <= INT32_MAX;
}

// False if no runtime of the log's version writes such a record.
static bool parse(const uint8_t *bytes, const xray_header *header, fdr_record *record) {
  bool is_big_endian = header->is_big_endian;
  const uint8_t *fields = bytes + 1;
  switch (record->kind) {
  case FDR_FUNCTION:
    return parse_function(bytes, is_big_endian, record);
  case FDR_CUSTOM_EVENT:
  case FDR_TYPED_EVENT:
    return parse_event(fields, header, record);
  case FDR_NEW_BUFFER:
  case FDR_PROCESS:
    record->id = load_u32(fields, is_big_endian);
    return true;
  case FDR_CPU:
    record->cpu = load_u16(fields, is_big_endian);
    record->value = load_u64(fields + 2, is_big_endian);
    return true;
  case FDR_WALL_TIME:
    record->value = load_u64(fields, is_big_endian);
    record->microseconds = load_u32(fields + 8, is_big_endian);
    return true;
  case FDR_WRAP:
  case FDR_ARGUMENT:
  case FDR_EXTENTS:
    record->value = load_u64(fields, is_big_endian);
    return true;
  case FDR_END_OF_BUFFER:
    return header->version == 1;
  default:
    return false;
  }
}

static const uint8_t *view(fdr_cursor *cursor, size_t size) {
  return byte_window_view(&cursor->window, cursor->feed, cursor->offset, size, cursor->end);
}

fdr_kind fdr_cursor_peek(fdr_cursor *cursor) {
  const uint8_t *first = cursor->offset < cursor->end ? view(cursor, 1) : NULL;
  return first ? fdr_kind_of(*first, cursor->header.is_big_endian) : FDR_NOTHING;
}

static fdr_step read_payload(fdr_cursor *cursor, fdr_record *record) {
  if (record->payload_size > MAX_DETAIL_BYTES) {
    (void)xh_feed_fail(cursor->feed, record->place, "an event has more than the limit of %d bytes",
                       MAX_DETAIL_BYTES);
    return FDR_FAILED;
  }
  const uint8_t *bytes = view(cursor, FDR_METADATA_SIZE + record->payload_size);
  record->payload = bytes ? bytes + FDR_METADATA_SIZE : NULL;
  return bytes ? FDR_GOT_RECORD : FDR_FAILED;
}

fdr_step fdr_cursor_next(fdr_cursor *cursor, fdr_record *record) {
  uint64_t left = cursor->end - cursor->offset;
  if (left == 0)
    return FDR_AT_END;
  const uint8_t *bytes = view(cursor, left < FDR_METADATA_SIZE ? (size_t)left : FDR_METADATA_SIZE);
  if (!bytes)
    return FDR_FAILED;
  *record = (fdr_record){.kind = fdr_kind_of(bytes[0], cursor->header.is_big_endian),
                         .place = cursor->offset};
  uint64_t size = record->kind == FDR_FUNCTION ? FDR_FUNCTION_SIZE : FDR_METADATA_SIZE;
  if (size <= left && !parse(bytes, &cursor->header, record))
    return FDR_GARBAGE;
  size += record->payload_size;
  if (size > left)
    return FDR_CUT;
  if (record->payload_size && read_payload(cursor, record) == FDR_FAILED)
    return FDR_FAILED;
  cursor->offset += size;
  return FDR_GOT_RECORD;
}
