/* One stretch of input on its way through the pipeline. Each worker reuses one, so that it is still
 * in that worker's cache at every stage. */
#ifndef RUN_PIECE_H
#define RUN_PIECE_H

#include "accountant/pairing.h"
#include "base/arena.h"

typedef struct piece {
  unsigned worker;
  uint32_t input;
  bool is_last; /* of its input */
  record_list records;
  record_list balanced;
  call_list calls;
  XH_VECTOR(xh_detail) details;
  XH_VECTOR(xh_sample) samples;
  arena storage; /* what details and samples point to */
} piece;

void piece_clear(piece *work);
void piece_deinit(piece *work);

/* Copies a detail in, and returns the value for xh_record.detail; 0 when memory runs out. */
uint32_t piece_add_detail(piece *work, xh_detail detail);
bool piece_add_sample(piece *work, xh_sample sample);

#endif
