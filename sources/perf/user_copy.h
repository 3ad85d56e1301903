/* The end of a sample of --call-graph dwarf: the user's registers, and the top of their stack. It
 * is nearly all of such a recording, so it stays in the file, where it can, until a worker unwinds
 * it. Only `user_copy_load` may be called out of input order. */
#ifndef PERF_USER_COPY_H
#define PERF_USER_COPY_H

#include "perf/layout.h"

#include <xhost/source.h>

/* A zeroed one is none. */
typedef struct user_copy {
  struct shared_bytes *memory; /* NULL if it is still in the input */
  uint64_t offset;             /* in the input */
  uint32_t size;
  bool is_big_endian;
} user_copy;

/* Of the bytes that `rest` has left. False when memory runs out. */
bool user_copy_init(user_copy *copy, cursor rest);
user_copy user_copy_share(user_copy copy);
void user_copy_release(user_copy *copy);

static inline size_t user_copy_memory(const user_copy *copy) {
  return copy->memory ? copy->size : 0;
}

/* `buffer` has room for LARGEST_RECORD bytes, and may be left unused. False after reporting why. */
bool user_copy_load(const user_copy *copy, const xh_feed *feed, uint8_t *buffer, cursor *contents);

#endif
