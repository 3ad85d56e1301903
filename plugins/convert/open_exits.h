/* In llvm-xray's formats a call that never returned has no exit. But where its thread goes on, as
 * after an exec or in the next input, later calls would read back as its callees. So such exits are
 * held back, and written only if that happens. */
#ifndef CONVERT_OPEN_EXITS_H
#define CONVERT_OPEN_EXITS_H

#include "convert.h"

typedef XH_VECTOR(xh_record) held_exits;

/* It starts as zeros. */
typedef struct open_exits {
  XH_VECTOR(held_exits) by_thread;
} open_exits;

/* Passes the batch on to the writer. False when memory runs out. */
bool write_without_last_exits(open_exits *held, const writer *format, void *state,
                              const conversion *job, const xh_batch *batch);
void open_exits_deinit(open_exits *held);

#endif
