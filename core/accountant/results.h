/* The shared stats and trees of one analysis: each is computed once, if any plugin wants it. */
#ifndef ACCOUNTANT_RESULTS_H
#define ACCOUNTANT_RESULTS_H

#include "accountant/filter.h"
#include "accountant/tally.h"
#include "accountant/tree.h"

#include <xhost/plugin.h>

enum { GROUPINGS = 5 };

#define WANT_ANY_STATS                                                                             \
  (XH_WANT_FUNCTION_STATS | XH_WANT_EDGE_STATS | XH_WANT_THREAD_STATS | XH_WANT_SELF_STATS |       \
   XH_WANT_RECURSION_STATS)
#define WANT_ANY_TREE (XH_WANT_TREE | XH_WANT_THREAD_TREES)

typedef struct grouping {
  tally *counts; /* NULL if not wanted */
  XH_VECTOR(xh_stats) rows;
} grouping;

typedef struct shared_results {
  uint32_t wants;
  uint32_t contents; /* as in xh_trace */
  unsigned workers;
  grouping groupings[GROUPINGS];
  /* Edge or thread stats, if those by function are summed from them instead of being counted. */
  tally *finer;
  tally *joint; /* counted in place of the edge and thread stats, if both are wanted */
  path_table paths;
  call_trees trees;
} shared_results;

/* Adds to `wants` what the wanted results are derived from. */
bool results_init(shared_results *results, uint32_t wants, uint32_t contents, unsigned workers,
                  failure *error);
/* Also safe on a zeroed struct. */
void results_deinit(shared_results *results);

/* Whether stats are counted call by call, and not derived from the tree. */
bool results_count_calls(const shared_results *results);
/* Whether all of one XH_WANT_*_STATS, ready rows too, is summed from a finer grouping. */
static inline bool results_sum_up(const shared_results *results, uint32_t which) {
  return which == XH_WANT_FUNCTION_STATS && results->finer;
}
/* Workers may call this at once. */
bool results_count(shared_results *results, unsigned worker, const call_list *calls,
                   failure *error);

/* From an input's ticks to the analysis's. */
typedef struct clock_change {
  uint64_t from;
  uint64_t to;
} clock_change;

static inline uint64_t convert_ticks(clock_change clock, uint64_t ticks) {
  return clock.from == clock.to ? ticks : xh_rescale(ticks, clock.from, clock.to);
}

/* As in xh_feed. `rules` may be NULL if the nodes are filtered already. */
bool results_add_tree(shared_results *results, xh_array nodes, clock_change clock, filter *rules,
                      failure *error);
bool results_add_stats(shared_results *results, uint32_t which, xh_array rows, clock_change clock,
                       failure *error);

bool results_finish(shared_results *results, symbols *names, thread_table *threads, failure *error);
xh_array results_stats(const shared_results *results, uint32_t which);
xh_array results_tree(const shared_results *results, uint32_t which);

/* The grouping for one XH_WANT_*_STATS, or NULL if it is not wanted. */
const grouping *results_grouping(const shared_results *results, uint32_t which);

#endif
