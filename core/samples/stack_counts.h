/* How many samples ended on each call path. A sample touches one counter here; the totals of its
 * callers are worked out once, when the counts go into the shared trees. A zeroed one is empty. */
#ifndef SAMPLES_STACK_COUNTS_H
#define SAMPLES_STACK_COUNTS_H

#include "accountant/tree.h"

typedef struct stack_count {
  uint64_t self;
  uint64_t total;
  uint32_t path;
  uint32_t thread;
  uint32_t parent; /* an index below its own, or XH_NONE */
} stack_count;

typedef struct stack_counts {
  XH_VECTOR(stack_count) all;
  xh_map roots;    /* by thread and function */
  xh_map children; /* by parent and function */
} stack_counts;

/* `functions` are outermost first, and there is at least one. */
bool stack_counts_add(stack_counts *counts, call_trees *trees, uint32_t thread,
                      const uint32_t *functions, size_t depth, failure *error);
/* Adds all to the trees, and leaves `counts` empty. */
bool stack_counts_flush(stack_counts *counts, call_trees *trees, failure *error);
void stack_counts_deinit(stack_counts *counts);

#endif
