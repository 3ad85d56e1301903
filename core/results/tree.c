#include "results/tree.h"

#include "base/table_memory.h"
#include "results/node_share.h"

#include <xhost/kit/units.h>

enum { LOOK_AHEAD = 24 };

static inline void add_wide(xh_wide *total, __uint128_t amount) {
  __uint128_t sum = ((__uint128_t)total->high << 64 | total->low) + amount;
  if (sum < amount)
    sum = ~(__uint128_t)0;
  *total = (xh_wide){(uint64_t)sum, (uint64_t)(sum >> 64)};
}

static inline __uint128_t widen(xh_wide number) {
  return (__uint128_t)number.high << 64 | number.low;
}

static inline uint64_t most(uint64_t left, uint64_t right) { return left > right ? left : right; }

static inline void count_call(xh_node *node, const xh_call *call) {
  uint64_t duration = call->duration;
  uint64_t self = call->self;
  uint64_t is_leaf = (call->flags & (XH_CALL_LEAF | XH_CALL_PARTIAL)) == XH_CALL_LEAF;
  node->count++;
  xh_add_to(&node->sum, duration);
  xh_add_to(&node->self, self);
  node->min = xh_least(node->min, duration);
  node->max = most(node->max, duration);
  node->self_min = xh_least(node->self_min, self);
  node->self_max = most(node->self_max, self);
  add_wide(&node->squares, (__uint128_t)duration * duration);
  add_wide(&node->self_squares, (__uint128_t)self * self);
  node->unwound_count += (call->flags & XH_CALL_UNWOUND) != 0;
  node->leaf_count += is_leaf;
  xh_add_to(&node->leaf_sum, duration & (0 - is_leaf));
  if (call->flags & XH_CALL_PARTIAL) {
    node->partial_count++;
    xh_add_to(&node->partial_sum, duration);
  }
}

static void add_figures(xh_node *to, const xh_node *from) {
  if (from->count) {
    to->min = xh_least(to->min, from->min);
    to->max = most(to->max, from->max);
    to->self_min = xh_least(to->self_min, from->self_min);
    to->self_max = most(to->self_max, from->self_max);
  }
  xh_add_to(&to->count, from->count);
  xh_add_to(&to->sum, from->sum);
  xh_add_to(&to->self, from->self);
  add_wide(&to->squares, widen(from->squares));
  add_wide(&to->self_squares, widen(from->self_squares));
  xh_add_to(&to->unwound_count, from->unwound_count);
  xh_add_to(&to->leaf_count, from->leaf_count);
  xh_add_to(&to->leaf_sum, from->leaf_sum);
  xh_add_to(&to->partial_count, from->partial_count);
  xh_add_to(&to->partial_sum, from->partial_sum);
}

static bool append_node(node_list *nodes, uint32_t function, uint32_t thread, uint32_t parent) {
  xh_node node = {.min = UINT64_MAX,
                  .self_min = UINT64_MAX,
                  .function = function,
                  .thread = thread,
                  .depth = parent == XH_NONE ? 0 : nodes->items[parent].depth + 1,
                  .parent = parent,
                  .first_child = XH_NONE};
  return XH_PUSH(*nodes, node);
}

static bool extend_merged(call_trees *trees, size_t count, failure *error) {
  while (trees->merged.count < count) {
    call_path path = paths_get(trees->paths, (uint32_t)trees->merged.count);
    if (!append_node(&trees->merged, path.function, XH_NONE, path.parent))
      return fail_memory(error);
  }
  return true;
}

// Callees finish first, so a new node may lack ancestors too. Their numbers wait at the end of
// `thread_paths`, and are turned round so that parents come first.
static bool extend_thread(call_trees *trees, uint32_t thread, uint32_t path, failure *error) {
  uint32_t parent = XH_NONE;
  for (; path != XH_NONE; path = paths_get(trees->paths, path).parent) {
    if ((parent = xh_map_find(&trees->thread_nodes, xh_pair_key(thread, path))) != XH_NONE)
      break;
    if (!tree_may_grow(trees->thread_paths.count, error) ||
        !(XH_PUSH(trees->thread_paths, path) || fail_memory(error)))
      return false;
  }
  uint32_t *paths = trees->thread_paths.items;
  for (size_t low = trees->by_thread.count, high = trees->thread_paths.count; low + 1 < high;) {
    uint32_t swapped = paths[low];
    paths[low++] = paths[--high];
    paths[high] = swapped;
  }
  for (size_t node = trees->by_thread.count; node < trees->thread_paths.count; node++) {
    if (!append_node(&trees->by_thread, paths_get(trees->paths, paths[node]).function, thread,
                     parent) ||
        !xh_map_put(&trees->thread_nodes, xh_pair_key(thread, paths[node]), (uint32_t)node))
      return fail_memory(error);
    parent = (uint32_t)node;
  }
  return true;
}

static inline xh_node *node_for(call_trees *trees, uint32_t thread, uint32_t path, failure *error) {
  if (!trees->is_per_thread)
    return path < trees->merged.count || extend_merged(trees, (size_t)path + 1, error)
               ? &trees->merged.items[path]
               : NULL;
  uint32_t node = xh_map_find(&trees->thread_nodes, xh_pair_key(thread, path));
  if (node != XH_NONE)
    return &trees->by_thread.items[node];
  return extend_thread(trees, thread, path, error)
             ? &trees->by_thread.items[trees->by_thread.count - 1]
             : NULL;
}

static bool hand_in(call_trees *trees, node_share *share, failure *error) {
  if (share_count(share)) {
    xh_node figures = share_figures(share);
    figures.thread = share->thread;
    if (!trees_add(trees, share->path_plus_one - 1, &figures, error))
      return false;
  }
  return true;
}

// The node is made here, and not when the share is handed in, to keep siblings in input order.
static bool count_uncached(call_trees *trees, node_share *share, const xh_call *call,
                           uint32_t thread, failure *error) {
  xh_node *node = node_for(trees, thread, call->node, error);
  if (!node)
    return false;
  count_call(node, call);
  if (!hand_in(trees, share, error))
    return false;
  *share = share_for(thread, call->node);
  return true;
}

bool trees_count_cached(call_trees *trees, unsigned worker, const xh_call *calls, size_t count,
                        failure *error) {
  tree_cache *cache = &trees->caches.items[worker];
  if (!cache->shares)
    cache->shares = table_memory_create(NODE_SHARES * sizeof(node_share));
  if (!cache->shares || !XH_RESERVE(cache->missed, count))
    return fail_memory(error);
  node_share *shares = cache->shares;
  uint32_t levels = trees->paths->levels, *missed = cache->missed.items;
  uint32_t merging_mask = trees->is_per_thread ? 0 : XH_NONE;
  size_t missed_count = 0;
  for (const xh_call *call = calls; call < calls + count; call++) {
    if (call->depth >= levels)
      continue;
    const xh_call *ahead = calls + count - call > LOOK_AHEAD ? call + LOOK_AHEAD : call;
    __builtin_prefetch(&shares[share_index(ahead->thread | merging_mask, ahead->node)], 1);
    uint32_t thread = call->thread | merging_mask;
    if (!share_take(&shares[share_index(thread, call->node)], call, thread))
      missed[missed_count++] = (uint32_t)(call - calls);
  }
  cache->missed.count = missed_count;
  return true;
}

bool trees_count_missed(call_trees *trees, unsigned worker, const xh_call *calls, failure *error) {
  const tree_cache *cache = &trees->caches.items[worker];
  for (size_t i = 0; i < cache->missed.count; i++) {
    const xh_call *call = &calls[cache->missed.items[i]];
    uint32_t thread = trees->is_per_thread ? call->thread : XH_NONE;
    node_share *share = &cache->shares[share_index(thread, call->node)];
    if (!share_take(share, call, thread) && !count_uncached(trees, share, call, thread, error))
      return false;
  }
  return true;
}

static void cache_deinit(tree_cache *cache) {
  table_memory_destroy(cache->shares, NODE_SHARES * sizeof *cache->shares);
  free(cache->missed.items);
  *cache = (tree_cache){0};
}

static bool empty_caches(call_trees *trees, failure *error) {
  for (size_t worker = 0; worker < trees->caches.count; worker++) {
    tree_cache *cache = &trees->caches.items[worker];
    for (size_t i = 0; cache->shares && i < NODE_SHARES; i++)
      if (!hand_in(trees, &cache->shares[i], error))
        return false;
    cache_deinit(cache);
  }
  return true;
}

bool trees_add(call_trees *trees, uint32_t path, const xh_node *node, failure *error) {
  xh_node *to = node_for(trees, node->thread, path, error);
  if (to)
    add_figures(to, node);
  return to != NULL;
}

static void complete(node_list *nodes, bool has_durations) {
  uint32_t first_root = XH_NONE;
  for (size_t i = nodes->count; i--;) {
    xh_node *node = &nodes->items[i];
    uint32_t *first =
        node->parent == XH_NONE ? &first_root : &nodes->items[node->parent].first_child;
    node->next_sibling = *first;
    *first = (uint32_t)i;
    if (!has_durations || !node->count) {
      node->min = node->max = node->self_min = node->self_max = 0;
      node->squares = node->self_squares = (xh_wide){0, 0};
    }
  }
}

bool trees_finish(call_trees *trees, bool merges, bool has_durations, failure *error) {
  if (!empty_caches(trees, error))
    return false;
  xh_map_deinit(&trees->thread_nodes);
  if (merges && !extend_merged(trees, trees->paths->paths.count, error))
    return false;
  for (size_t i = 0; merges && i < trees->by_thread.count; i++)
    add_figures(&trees->merged.items[trees->thread_paths.items[i]], &trees->by_thread.items[i]);
  complete(&trees->merged, has_durations);
  complete(&trees->by_thread, has_durations);
  return true;
}

void trees_deinit(call_trees *trees) {
  for (size_t worker = 0; worker < trees->caches.count; worker++)
    cache_deinit(&trees->caches.items[worker]);
  free(trees->caches.items);
  free(trees->merged.items);
  free(trees->by_thread.items);
  free(trees->thread_paths.items);
  xh_map_deinit(&trees->thread_nodes);
}
