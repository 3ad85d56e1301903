#include "samples/stack_counts.h"

// XH_NONE after a failure.
static inline uint32_t descend(stack_counts *counts, call_trees *trees, uint32_t thread,
                               uint32_t parent, uint32_t function, failure *error) {
  bool is_root = parent == XH_NONE;
  xh_map *known = is_root ? &counts->roots : &counts->children;
  uint64_t key = xh_pair_key(is_root ? thread : parent, function);
  uint32_t index = xh_map_find(known, key);
  if (index != XH_NONE || !tree_may_grow(counts->all.count, error))
    return index;
  uint32_t path = paths_number(trees->paths, is_root ? XH_NONE : counts->all.items[parent].path,
                               function, error);
  index = (uint32_t)counts->all.count;
  if (path != XH_NONE &&
      XH_PUSH(counts->all, (stack_count){.path = path, .thread = thread, .parent = parent}) &&
      xh_map_put(known, key, index))
    return index;
  (void)fail_memory(error);
  return XH_NONE;
}

bool stack_counts_add(stack_counts *counts, call_trees *trees, uint32_t thread,
                      const uint32_t *functions, size_t depth, failure *error) {
  uint32_t at = XH_NONE;
  for (size_t i = 0; i < depth; i++) {
    at = descend(counts, trees, trees->is_per_thread ? thread : 0, at, functions[i], error);
    if (at == XH_NONE)
      return false;
  }
  counts->all.items[at].self++;
  return true;
}

bool stack_counts_flush(stack_counts *counts, call_trees *trees, failure *error) {
  stack_count *all = counts->all.items;
  for (size_t i = counts->all.count; i--;) {
    all[i].total += all[i].self;
    if (all[i].parent != XH_NONE)
      all[all[i].parent].total += all[i].total;
  }
  for (size_t i = 0; i < counts->all.count; i++) {
    xh_node node = {.count = all[i].total,
                    .sum = all[i].total,
                    .self = all[i].self,
                    .leaf_count = all[i].self,
                    .leaf_sum = all[i].self,
                    .thread = all[i].thread};
    if (!trees_add(trees, all[i].path, &node, error))
      return false;
  }
  stack_counts_deinit(counts);
  return true;
}

void stack_counts_deinit(stack_counts *counts) {
  free(counts->all.items);
  xh_map_deinit(&counts->roots);
  xh_map_deinit(&counts->children);
  *counts = (stack_counts){0};
}
