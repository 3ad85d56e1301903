/* The figures of the call trees. One thread at a time may add to them. */
#ifndef RESULTS_TREE_H
#define RESULTS_TREE_H

#include "results/paths.h"

#include <xhost/events.h>
#include <xhost/results.h>

typedef XH_VECTOR(xh_node) node_list;

typedef struct tree_cache {
  struct node_share *shares;
  XH_VECTOR(uint32_t) missed; /* indexes of calls */
} tree_cache;

/* Set the first two members, and zero the rest. */
typedef struct call_trees {
  path_table *paths;
  bool is_per_thread; /* then the merged tree is derived at the end */

  node_list merged; /* by path number */
  node_list by_thread;
  xh_map thread_nodes;              /* from thread and path number */
  XH_VECTOR(uint32_t) thread_paths; /* the path number of each of `by_thread` */
  XH_VECTOR(tree_cache) caches;     /* one for each worker, before calls are counted */
} call_trees;

/* The calls have their `node`. All workers may count at once those of nodes that they met lately.
 * The rest may need new nodes, so they follow in input order. */
bool trees_count_cached(call_trees *trees, unsigned worker, const xh_call *calls, size_t count,
                        failure *error);
bool trees_count_missed(call_trees *trees, unsigned worker, const xh_call *calls, failure *error);
/* Adds the figures of `node` to a path in the node's thread. */
bool trees_add(call_trees *trees, uint32_t path, const xh_node *node, failure *error);
/* Links the nodes. Without `has_durations`, it clears all but counts and sums. Without
 * `merges`, thread trees are not also added up to one. */
bool trees_finish(call_trees *trees, bool merges, bool has_durations, failure *error);
void trees_deinit(call_trees *trees);

#endif
