/* The records of a flight data recorder (FDR) log, one at a time and as they are stored. */
#ifndef XRAY_FDR_RECORD_H
#define XRAY_FDR_RECORD_H

#include "xray/header.h"
#include "xray/window.h"

enum { FDR_FUNCTION_SIZE = 8, FDR_METADATA_SIZE = 16 };

/* The metadata kinds have their numbers in the file. */
typedef enum fdr_kind {
  FDR_NEW_BUFFER,
  FDR_END_OF_BUFFER,
  FDR_CPU,
  FDR_WRAP,
  FDR_WALL_TIME,
  FDR_CUSTOM_EVENT,
  FDR_ARGUMENT,
  FDR_EXTENTS,
  FDR_TYPED_EVENT,
  FDR_PROCESS,
  FDR_FUNCTION,
  FDR_UNKNOWN,
  FDR_NOTHING, /* what comes before the first record of a buffer */
} fdr_kind;

typedef struct fdr_record {
  fdr_kind kind;
  uint64_t place;
  uint64_t value; /* ticks, seconds, an argument, or the extents */
  int64_t delta;
  uint32_t id; /* of a function, thread or process */
  uint32_t microseconds;
  uint16_t cpu;
  uint16_t event_type;
  uint8_t function_kind; /* XH_RECORD_* */
  uint32_t payload_size;
  const uint8_t *payload; /* valid until the cursor is next used */
} fdr_record;

/* Walks the records from `offset` to `end`. */
typedef struct fdr_cursor {
  const xh_feed *feed;
  xray_header header;
  byte_window window;
  uint64_t offset;
  uint64_t end;
} fdr_cursor;

typedef enum fdr_step {
  FDR_GOT_RECORD,
  FDR_AT_END,
  FDR_CUT,     /* the next record crosses the end */
  FDR_GARBAGE, /* the next bytes are no record */
  FDR_FAILED,  /* and the feed has been told why */
} fdr_step;

/* The cursor moves only past a whole record. */
fdr_step fdr_cursor_next(fdr_cursor *cursor, fdr_record *record);
/* The kind of the next record; FDR_NOTHING at the end, or if the input has failed. */
fdr_kind fdr_cursor_peek(fdr_cursor *cursor);

fdr_kind fdr_kind_of(uint8_t first_byte, bool is_big_endian);
/* As in "a wall time record". */
const char *fdr_kind_name(fdr_kind kind);
/* Whether the runtime writes these two in this order within a buffer. */
bool fdr_may_follow(fdr_kind previous, fdr_kind next);

/* The first word of a function record is bit fields, which a big-endian compiler fills from the
 * top. */
static inline uint32_t fdr_function_kind(uint32_t word, bool is_big_endian) {
  return word >> (is_big_endian ? 28 : 1) & 3;
}

static inline uint32_t fdr_function_id(uint32_t word, bool is_big_endian) {
  return is_big_endian ? word & 0x0fffffff : word >> 4;
}

/* Neither the metadata bit nor the kind's top bit is set. No function has id 0, so a word of zeros
 * is a hole in the file. */
static inline bool fdr_is_function(uint32_t word, bool is_big_endian) {
  return !(word & (is_big_endian ? 0xc0000000 : 0x9)) && word != 0;
}

#endif
