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
} stack_count;

typedef struct stack_counts {
  XH_VECTOR(stack_count) all;
  xh_map roots;    /* by thread and function */
  xh_map children; /* by parent and function */
  index_list last; /* the path of each level of the last stack */
} stack_counts;

uint32_t stack_counts_append(stack_counts *counts, stack_count added, failure *error);

/* The index of a path, old or new. A root's parent is XH_NONE. XH_NONE after a failure. */
static inline uint32_t stack_counts_descend(stack_counts *counts, uint32_t thread, uint32_t parent,
                                            uint32_t function, failure *error) {
  uint32_t index = parent == XH_NONE
                       ? xh_map_find(&counts->roots, xh_pair_key(thread, function))
                       : xh_map_find(&counts->children, xh_pair_key(parent, function));
  return index != XH_NONE
             ? index
             : stack_counts_append(counts, (stack_count){{0}, function, thread, parent}, error);
}

static inline void amount_add(amount *total, amount added) {
  xh_add_to(&total->count, added.count);
  xh_add_to(&total->weight, added.weight);
}

/* `frames` are outermost first, and there is at least one. */
bool stack_counts_add(stack_counts *counts, uint32_t thread, const index_list *frames, amount added,
                      failure *error);

/* Whether the weights are the counts times one number. */
bool stack_counts_are_uniform(const stack_counts *counts);

typedef enum sum_kind { SUMS_OF_SAMPLES, SUMS_OF_WEIGHTS } sum_kind;

/* Adds all to the trees. No path may be added afterwards. */
bool stack_counts_to_trees(stack_counts *counts, sum_kind kind, call_trees *trees, failure *error);
void stack_counts_deinit(stack_counts *counts);

#endif
