/* How many samples of one metric ended on each call path, and their weight. A sample touches one
 * counter here; the totals of its callers are worked out once, at the end. A zeroed one is empty.
 */
#ifndef RESULTS_STACK_COUNTS_H
#define RESULTS_STACK_COUNTS_H

#include "results/lists.h"
#include "results/tree.h"

#include <xhost/kit/units.h>

typedef struct amount {
  uint64_t count;
  uint64_t weight;
} amount;

typedef struct stack_count {
  amount self;
  uint32_t function;
  uint32_t thread;
  uint32_t parent; /* an index below its own, or XH_NONE */
  uint32_t hash;   /* of its thread and of all the functions on its path */
} stack_count;

typedef struct stack_counts {
  XH_VECTOR(stack_count) all;
  struct stack_slot *slots; /* finds a path by its hash */
  size_t mask;
} stack_counts;

/* The index of a path, old or new. A root's parent is XH_NONE. XH_NONE after a failure. */
uint32_t stack_counts_descend(stack_counts *counts, uint32_t thread, uint32_t parent,
                              uint32_t function, failure *error);
/* The same for a whole stack, outermost first, which is not empty. */
uint32_t stack_counts_follow(stack_counts *counts, uint32_t thread, const index_list *functions,
                             failure *error);

static inline void amount_add(amount *total, amount added) {
  xh_add_to(&total->count, added.count);
  xh_add_to(&total->weight, added.weight);
}

typedef enum sum_kind { SUMS_OF_SAMPLES, SUMS_OF_WEIGHTS } sum_kind;

/* Adds all to the trees. No path may be added afterwards. */
bool stack_counts_to_trees(stack_counts *counts, sum_kind kind, call_trees *trees, failure *error);
void stack_counts_deinit(stack_counts *counts);

#endif
