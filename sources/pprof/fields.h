/* Splits a profile into its outermost fields, so that it is never whole in memory. protobuf-c
 * unpacks each of them. */
#ifndef PPROF_FIELDS_H
#define PPROF_FIELDS_H

#include <pprof.pb-c.h>
#include <xhost/formats/message_pool.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

enum { LARGEST_FIELD = 1 << 24 };

/* As in pprof.proto. */
enum {
  FIELD_MEASURE = 1,
  FIELD_SAMPLE = 2,
  FIELD_STRING = 6,
  FIELD_PERIOD_MEASURE = 11,
  FIELD_COMMENT = 13,
  LAST_FIELD = 15,
};

typedef struct field {
  uint64_t number;
  bool has_length;
  xh_text whole;
  xh_text contents; /* if it has a length */
} field;

typedef enum split_result { SPLIT_WHOLE, SPLIT_CUT, SPLIT_TOO_LARGE, SPLIT_BROKEN } split_result;

/* Takes the first field off `bytes` if it is whole. */
split_result split_field(xh_text *bytes, field *taken);

/* Whole fields, one after another. Zero it. */
typedef struct chunk {
  uint64_t offset; /* in the input */
  xh_text fields;  /* empty at the end of the input */
  char *buffer;
  size_t capacity;
} chunk;

/* Reads the fields from `offset` on. False after reporting why. */
bool chunk_read(chunk *into, const xh_feed *feed, uint64_t offset);

static inline uint64_t offset_of(const chunk *holder, const field *inside) {
  return holder->offset + (uint64_t)(inside->whole.bytes - holder->buffer);
}

#endif
