#include "xray/header.h"

#include "base/bytes.h"
#include <xhost/kit/feed.h>

enum { LAST_BASIC_VERSION = 3, LAST_FDR_VERSION = 5 };

static bool is_known(const xray_header *header) {
  unsigned last = header->type == XRAY_TYPE_FDR ? LAST_FDR_VERSION : LAST_BASIC_VERSION;
  return header->type <= XRAY_TYPE_FDR && header->version >= 1 && header->version <= last;
}

// The flags are bit fields, which a big-endian compiler fills from the top of their byte. LLVM's
// own tools store them as a number in either order. The other bits are garbage.
static uint32_t load_flags(const uint8_t *bytes, bool is_big_endian) {
  uint32_t word = load_u32(bytes, is_big_endian);
  if (is_big_endian && word > (XRAY_CONSTANT_TSC | XRAY_NONSTOP_TSC))
    return (bytes[0] & 0x80 ? XRAY_CONSTANT_TSC : 0u) | (bytes[0] & 0x40 ? XRAY_NONSTOP_TSC : 0u);
  return word & (XRAY_CONSTANT_TSC | XRAY_NONSTOP_TSC);
}

bool xray_header_parse(const xh_probe *probe, xray_header *header) {
  if (probe->head_size < XRAY_HEADER_SIZE)
    return false;
  // There is no magic number, but every version fits in the low byte.
  const uint8_t *bytes = probe->head;
  bool is_big_endian = bytes[0] == 0;
  *header = (xray_header){.version = load_u16(bytes, is_big_endian),
                          .type = load_u16(bytes + 2, is_big_endian),
                          .flags = load_flags(bytes + 4, is_big_endian),
                          .frequency = load_u64(bytes + 8, is_big_endian),
                          .buffer_size = load_u64(bytes + 16, is_big_endian),
                          .is_big_endian = is_big_endian};
  return is_known(header);
}

void xray_header_describe(const xray_header *header, const xh_feed *feed, xh_format *format) {
  xh_feed_fact(feed, "version", "%u", header->version);
  xh_feed_fact(feed, "type", "%u", header->type);
  feed->fact(feed, "constant-tsc", header->flags & XRAY_CONSTANT_TSC ? "true" : "false");
  feed->fact(feed, "nonstop-tsc", header->flags & XRAY_NONSTOP_TSC ? "true" : "false");
  format->contents = XH_INPUT_RECORDS;
  format->frequency = header->frequency;
  format->place_unit = XH_PLACE_OFFSET;
  format->flags = XH_FORMAT_XRAY | XH_FORMAT_CPUS;
}
