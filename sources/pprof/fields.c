#include "fields.h"

enum { CHUNK_SIZE = 1 << 15 };
enum { WIRE_VARINT = 0, WIRE_LENGTH = 2, WIRE_BITS = 3 };

static split_result take_varint(xh_text *bytes, uint64_t *value) {
  *value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    if (bytes->size == 0)
      return SPLIT_CUT;
    uint8_t byte = (uint8_t)*bytes->bytes++;
    bytes->size--;
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return SPLIT_WHOLE;
  }
  return SPLIT_BROKEN;
}

split_result split_field(xh_text *bytes, field *taken) {
  xh_text rest = *bytes;
  uint64_t key, value;
  split_result result = take_varint(&rest, &key);
  if (result != SPLIT_WHOLE)
    return result;
  uint64_t wire_type = key & ((1 << WIRE_BITS) - 1);
  taken->number = key >> WIRE_BITS;
  taken->has_length = wire_type == WIRE_LENGTH;
  if (taken->number == 0 || (wire_type != WIRE_VARINT && wire_type != WIRE_LENGTH))
    return SPLIT_BROKEN;
  if ((result = take_varint(&rest, &value)) != SPLIT_WHOLE)
    return result;
  uint64_t length = taken->has_length ? value : 0;
  if (length > rest.size || length > LARGEST_FIELD)
    return length > LARGEST_FIELD ? SPLIT_TOO_LARGE : SPLIT_CUT;
  taken->contents = (xh_text){rest.bytes, (size_t)length};
  taken->whole = (xh_text){bytes->bytes, (size_t)(rest.bytes - bytes->bytes) + (size_t)length};
  *bytes = (xh_text){rest.bytes + length, rest.size - (size_t)length};
  return SPLIT_WHOLE;
}

static bool refuse(const xh_feed *feed, uint64_t offset, split_result result) {
  if (result == SPLIT_TOO_LARGE)
    return xh_feed_refuse(feed, offset, "a field is larger than the limit of %d MiB",
                          LARGEST_FIELD >> 20);
  return xh_feed_refuse(feed, offset, "%s",
                        result == SPLIT_CUT
                            ? "the profile is cut off inside a field, and its tables may be missing"
                            : "the profile is damaged: no field of pprof's begins here");
}

bool chunk_read(chunk *into, const xh_feed *feed, uint64_t offset) {
  into->offset = offset;
  for (size_t size = CHUNK_SIZE;; size *= 2) {
    if (size > into->capacity) {
      free(into->buffer);
      into->capacity = (into->buffer = xh_read_buffer(size)) ? size : 0;
    }
    int64_t count = into->buffer ? feed->read_at(feed, offset, into->buffer, size)
                                 : xh_feed_out_of_memory(feed);
    if (count < 0)
      return false;
    xh_text rest = {into->buffer, (size_t)count};
    split_result result;
    for (field next; (result = split_field(&rest, &next)) == SPLIT_WHOLE;)
      continue;
    into->fields = (xh_text){into->buffer, (size_t)count - rest.size};
    if (into->fields.size || count == 0)
      return true;
    if (result != SPLIT_CUT || (size_t)count < size)
      return refuse(feed, offset, result);
  }
}
