/* Drives the source of one input. Failures name the input. */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "run/analysis.h"

typedef struct reader {
  xh_feed feed; /* first, so that the feed leads back here */
  analysis *study;
  uint32_t index;
  void *state;             /* the source's */
  const xh_format *format; /* during `open` */
  piece *work;             /* during `read` */
  failure *error;          /* during any callback */
  bool is_muted;           /* what it reports was, or will be, reported by another reading */
  bool has_content;
  uint32_t record_stride; /* of the last `reserve` */
} reader;

/* Does nothing if the input is open. */
bool reader_open(analysis *study, uint32_t input, failure *error);
/* A pipeline's first stage; `context` is the reader. */
bool reader_fill(void *context, piece *work, failure *error);
/* Reads the whole input for its earliest time, UINT64_MAX if it has none, and leaves it ready to be
 * opened again. */
bool reader_find_first_time(analysis *study, uint32_t input, uint64_t *time, failure *error);
void reader_close(analysis *study, uint32_t input);

/* The functions of every reader's feed. */
extern const xh_feed feed_functions;

#endif
