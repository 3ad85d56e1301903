/* The stats and trees in one metric: each is computed once, if any plugin wants it. */
#ifndef RESULTS_FIGURES_H
#define RESULTS_FIGURES_H

#include "results/lists.h"
#include "results/tally.h"
#include "results/threads.h"
#include "results/tree.h"
#include "symbols/symbols.h"

#include <xhost/plugin.h>

enum { GROUPINGS = 5 };

#define WANT_ANY_STATS                                                                             \
  (XH_WANT_FUNCTION_STATS | XH_WANT_EDGE_STATS | XH_WANT_THREAD_STATS | XH_WANT_SELF_STATS |       \
   XH_WANT_RECURSION_STATS)
#define WANT_ANY_TREE (XH_WANT_TREE | XH_WANT_THREAD_TREES)

typedef struct grouping {
  struct tally *counts; /* NULL if not wanted */
  XH_VECTOR(xh_stats) rows;
} grouping;

struct figures {
  uint32_t wants;
  uint32_t contents; /* as in xh_trace */
  unsigned workers;
  grouping groupings[GROUPINGS];
  /* Edge or thread stats, if those by function are summed from them instead of being counted. */
  struct tally *finer;
  struct tally *joint; /* counted in place of the edge and thread stats, if both are wanted */
  path_table paths;
  call_trees trees;
};

/* Adds to `wants` what the wanted results are derived from. */
bool figures_init(struct figures *figures, uint32_t wants, uint32_t contents, unsigned workers,
                  failure *error);
/* Also safe on a zeroed struct. */
void figures_deinit(struct figures *figures);

/* Whether stats are counted call by call, and not derived from the tree. */
bool figures_count_calls(const struct figures *figures);
/* Whether all of one XH_WANT_*_STATS, ready rows too, is summed from a finer grouping. */
static inline bool figures_sum_up(const struct figures *figures, uint32_t which) {
  return which == XH_WANT_FUNCTION_STATS && figures->finer;
}
/* The XH_WANT_* of the ready results that it has a use for. */
uint32_t figures_ready_wishes(const struct figures *figures);
/* Workers may call this at once. */
bool figures_count(struct figures *figures, unsigned worker, const call_list *calls,
                   failure *error);

bool figures_finish(struct figures *figures, struct symbols *symbols, thread_table *threads,
                    failure *error);
xh_array figures_stats(const struct figures *figures, uint32_t which);
xh_array figures_tree(const struct figures *figures, uint32_t which);

/* The grouping for one XH_WANT_*_STATS, or NULL if it is not wanted. */
const grouping *figures_grouping(const struct figures *figures, uint32_t which);

#endif
