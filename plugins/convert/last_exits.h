/* In llvm-xray's formats a call that never returned has no exit, and a reader ends it at its
 * thread's last record. But where the thread goes on, as after an exec or in the next input, later
 * calls would read back as its callees. So such exits are held back, and written only if that
 * happens. */
#ifndef CONVERT_LAST_EXITS_H
#define CONVERT_LAST_EXITS_H

#include "convert.h"

/* It starts as zeros. */
typedef struct last_exits {
  XH_VECTOR(struct thread_ending) by_thread;
} last_exits;

/* Passes the batch on to the writer. False when memory runs out. */
bool write_without_last_exits(last_exits *held, const writer *format, void *state,
                              const conversion *job, const xh_batch *batch);
void last_exits_deinit(last_exits *held);

#endif
