/* The 32 bytes that open a basic or an FDR log. */
#ifndef XRAY_HEADER_H
#define XRAY_HEADER_H

#include <stdbool.h>
#include <xhost/source.h>

enum { XRAY_HEADER_SIZE = 32 };
enum { XRAY_TYPE_BASIC, XRAY_TYPE_FDR };
enum { XRAY_CONSTANT_TSC = 0x1, XRAY_NONSTOP_TSC = 0x2 };

typedef struct xray_header {
  uint16_t version;
  uint16_t type;
  uint32_t flags; /* XRAY_*_TSC */
  uint64_t frequency;
  uint64_t buffer_size; /* of an FDR log */
  bool is_big_endian;
} xray_header;

/* False unless the input opens with a whole header of a known type and version. */
bool xray_header_parse(const xh_probe *probe, xray_header *header);

/* Sets the input's facts, and fills in `format` for records that are placed by their offset. */
void xray_header_describe(const xray_header *header, const xh_feed *feed, xh_format *format);

#endif
