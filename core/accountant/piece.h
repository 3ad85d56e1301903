/* One stretch of input on its way through the pipeline. Each worker reuses one, so that it is still
 * in that worker's cache at every stage. */
#ifndef ACCOUNTANT_PIECE_H
#define ACCOUNTANT_PIECE_H

#include "accountant/pairing.h"
#include "base/arena.h"

/* A source's word on a thread or, with XH_NONE for that, on a process. */
typedef struct naming {
  uint32_t thread;
  int64_t process_id;
  const char *name;
} naming;

/* Lets a stage that runs on all workers at once do a part of its work in input order. */
struct turn {
  void (*take)(struct turn *turn); /* waits until all earlier pieces have ended theirs */
  void (*end)(struct turn *turn);
};

struct piece {
  unsigned worker;
  uint32_t input;
  bool was_read; /* by a source, whose `decode` is then due */
  bool is_last;  /* of its input */
  record_list records;
  record_list balanced;
  call_list calls;
  XH_VECTOR(xh_array) call_values; /* one for each call, if they are wanted */
  XH_VECTOR(xh_detail) details;
  XH_VECTOR(xh_sample) samples;
  XH_VECTOR(naming) namings; /* that wait for the stage that reads names */
  struct turn *turn;         /* NULL while no other piece is on its way */
  arena storage;             /* what details and samples point to */
};

void piece_clear(struct piece *piece);
void piece_deinit(struct piece *piece);

/* Copies a detail in, and returns the value for xh_record.detail; 0 when memory runs out. */
uint32_t piece_add_detail(struct piece *piece, xh_detail detail);
/* Copies in item `index` of a source's samples. */
bool piece_add_sample(struct piece *piece, xh_array samples, uint32_t index);
/* Points an array of xh_value at a copy of it and its texts. */
bool piece_keep_values(struct piece *piece, xh_array *values);

static inline xh_array piece_values_of(const struct piece *piece, const xh_record *record) {
  return record->detail ? piece->details.items[record->detail - 1].values
                        : xh_array_of(NULL, 0, sizeof(xh_value));
}

#endif
