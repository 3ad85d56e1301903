#include "packets.h"

#include <ctype.h>

enum { PACKET_TAG = 0x0a, LONGEST_HEADER = 11, PIECE_SIZE = 1 << 18, LONGEST_PACKET = 1 << 26 };
enum { MOST_EXPANSION = 1000, PACKETS_TO_BE_SURE = 4 };
enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };

static void drop(xh_text *bytes, size_t size) {
  *bytes = (xh_text){bytes->bytes + size, bytes->size - size};
}

static bool take_varint(xh_text *bytes, uint64_t *number) {
  *number = 0;
  for (unsigned shift = 0; bytes->size && shift < 64; shift += 7) {
    uint8_t byte = (uint8_t)*bytes->bytes;
    drop(bytes, 1);
    *number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return true;
  }
  return false;
}

static bool take_header(xh_text *bytes, uint64_t *size) {
  uint64_t tag;
  return take_varint(bytes, &tag) && tag == PACKET_TAG && take_varint(bytes, size);
}

// Whether the bytes are the fields of a packet, of which `missing` more are not at hand. The first
// messages of a pprof profile look alike, but hold only the numbers 1 and 2.
static bool are_fields(xh_text bytes, uint64_t missing) {
  for (uint64_t tag, number, size; bytes.size; drop(&bytes, (size_t)size)) {
    if (!take_varint(&bytes, &tag))
      return missing;
    unsigned wire = tag & 7;
    size = wire == WIRE_64_BITS ? 8 : wire == WIRE_32_BITS ? 4 : 0;
    if (tag >> 3 < (wire == WIRE_BYTES ? 1 : 3) ||
        (!size && wire != WIRE_VARINT && wire != WIRE_BYTES))
      return false;
    if (!size && !take_varint(&bytes, wire == WIRE_BYTES ? &size : &number))
      return missing;
    if (size > bytes.size)
      return size - bytes.size <= missing;
  }
  return true;
}

// Text that begins with a blank line could pass for a packet.
static bool is_text(const xh_probe *probe) {
  for (uint32_t i = 0; i < probe->head_size; i++)
    if (probe->head[i] < ' ' && !isspace(probe->head[i]))
      return false;
  return true;
}

bool packets_recognise(const xh_probe *probe) {
  xh_text head = {(const char *)probe->head, probe->head_size};
  for (int count = 0; head.size && count < PACKETS_TO_BE_SURE; count++) {
    uint64_t size;
    if (!take_header(&head, &size))
      return count && !head.size;
    size_t at_hand = size < head.size ? (size_t)size : head.size;
    if (!are_fields((xh_text){head.bytes, at_hand}, size - at_hand))
      return false;
    drop(&head, at_hand);
  }
  return !is_text(probe);
}

// Makes `unread` hold `size` bytes, or all that are left.
static bool fill(packet_reader *reader, size_t size) {
  byte_list *window = &reader->window;
  while (reader->unread.size < size && !reader->is_at_end) {
    size_t kept = reader->unread.size;
    if (kept && reader->unread.bytes != window->items)
      memmove(window->items, reader->unread.bytes, kept);
    if (!XH_RESERVE(*window, kept + PIECE_SIZE))
      return xh_feed_no_memory(reader->feed);
    int64_t count = reader->feed->read(reader->feed, window->items + kept, PIECE_SIZE);
    if (count < 0)
      return false;
    reader->unread = (xh_text){window->items, kept + (size_t)count};
    reader->is_at_end = count < PIECE_SIZE;
  }
  return true;
}

static int32_t end_early(const packet_reader *reader) {
  xh_feed_cut_file(reader->feed, reader->offset);
  return XH_DONE;
}

// A crash can leave zeros where the end of the file was to be.
static int32_t end_at_stray_bytes(packet_reader *reader) {
  while (reader->unread.size && !*reader->unread.bytes) {
    drop(&reader->unread, 1);
    if (!fill(reader, 1))
      return XH_FAILED;
  }
  if (!reader->unread.size)
    return end_early(reader);
  return xh_feed_fail(
      reader->feed, reader->offset,
      "no packet begins here, so the file is damaged; what lies before can be cut off and read");
}

static int32_t next_in_file(packet_reader *reader, xh_text *packet) {
  if (!fill(reader, LONGEST_HEADER))
    return XH_FAILED;
  xh_text rest = reader->unread;
  uint64_t size;
  if (!rest.size)
    return XH_DONE;
  if (!take_header(&rest, &size))
    return *reader->unread.bytes == PACKET_TAG && reader->unread.size < LONGEST_HEADER
               ? end_early(reader)
               : end_at_stray_bytes(reader);
  if (size > LONGEST_PACKET)
    return xh_feed_fail(reader->feed, reader->offset, "a packet is over %d MiB long",
                        LONGEST_PACKET >> 20);
  size_t header = reader->unread.size - rest.size, whole = header + (size_t)size;
  if (!fill(reader, whole))
    return XH_FAILED;
  if (reader->unread.size < whole)
    return end_early(reader);
  *packet = (xh_text){reader->unread.bytes + header, (size_t)size};
  reader->place =
      reader->offset > reader->place || !reader->offset ? reader->offset : reader->place + 1;
  reader->offset += whole;
  drop(&reader->unread, whole);
  return XH_OK;
}

void packets_skip(const packet_reader *reader) {
  reader->feed->repair(reader->feed, "broken_packets", "damaged packets skipped", 1, reader->place);
}

int32_t packets_next(packet_reader *reader, xh_text *packet) {
  uint64_t size;
  if (reader->inner.size) {
    reader->is_inner = true;
    reader->place++;
    if (take_header(&reader->inner, &size) && size <= reader->inner.size) {
      *packet = (xh_text){reader->inner.bytes, (size_t)size};
      drop(&reader->inner, packet->size);
      return XH_OK;
    }
    packets_skip(reader);
    reader->inner.size = 0;
  }
  reader->is_inner = false;
  return next_in_file(reader, packet);
}

bool packets_unpack(packet_reader *reader, xh_text packed, bool is_zstd) {
  if (reader->is_inner)
    return xh_feed_refuse(reader->feed, reader->place,
                          "compressed packets hold compressed packets");
  unpacking result =
      (is_zstd ? unpack_zstd : unpack_zlib)(packed, LONGEST_PACKET, &reader->unpacked);
  reader->unpacked_total += reader->unpacked.count;
  if (result == UNPACKING_NO_MEMORY)
    return xh_feed_no_memory(reader->feed);
  if (result == UNPACKING_TOO_LONG ||
      reader->unpacked_total > LONGEST_PACKET + reader->offset * MOST_EXPANSION)
    return xh_feed_refuse(reader->feed, reader->place,
                          "compressed packets grow to over %d MiB, or %d times their size",
                          LONGEST_PACKET >> 20, MOST_EXPANSION);
  if (result == UNPACKING_BROKEN)
    packets_skip(reader);
  reader->inner =
      (xh_text){reader->unpacked.items, result == UNPACKED ? reader->unpacked.count : 0};
  return true;
}

void packets_deinit(packet_reader *reader) {
  free(reader->window.items);
  free(reader->unpacked.items);
}
