#include "results/stack_counts.h"

uint32_t stack_counts_append(stack_counts *counts, stack_count added, failure *error) {
  uint32_t index = (uint32_t)counts->all.count;
  bool is_root = added.parent == XH_NONE;
  uint64_t key = xh_pair_key(is_root ? added.thread : added.parent, added.function);
  if (!tree_may_grow(index, error))
    return XH_NONE;
  if (XH_PUSH(counts->all, added) &&
      xh_map_put(is_root ? &counts->roots : &counts->children, key, index))
    return index;
  (void)fail_memory(error);
  return XH_NONE;
}

bool stack_counts_add(stack_counts *counts, uint32_t thread, const index_list *frames, amount added,
                      failure *error) {
  index_list *last = &counts->last;
  if (!XH_RESERVE(*last, frames->count))
    return fail_memory(error);
  size_t shared = 0; // with the last stack, whose paths are still in the cache
  for (; shared < frames->count && shared < last->count; shared++) {
    const stack_count *known = &counts->all.items[last->items[shared]];
    if (known->function != frames->items[shared] || known->thread != thread)
      break;
  }
  uint32_t at = shared ? last->items[shared - 1] : XH_NONE;
  for (last->count = shared; last->count < frames->count; last->items[last->count++] = at)
    if ((at = stack_counts_descend(counts, thread, at, frames->items[last->count], error)) ==
        XH_NONE)
      return false;
  amount_add(&counts->all.items[at].self, added);
  return true;
}

bool stack_counts_are_uniform(const stack_counts *counts) {
  uint64_t period = 0;
  for (size_t i = 0; i < counts->all.count; i++) {
    amount self = counts->all.items[i].self;
    if (!period && self.count)
      period = self.weight / self.count;
    if (xh_multiply_saturating(period, self.count) != self.weight || (self.count && !period))
      return false;
  }
  return true;
}

typedef struct summed_path {
  amount total;
  uint32_t path;
} summed_path;

bool stack_counts_to_trees(stack_counts *counts, sum_kind kind, call_trees *trees, failure *error) {
  xh_map_deinit(&counts->roots);
  xh_map_deinit(&counts->children);
  const stack_count *all = counts->all.items;
  summed_path *sums = calloc(counts->all.count + 1, sizeof *sums);
  if (!sums)
    return fail_memory(error);
  for (size_t i = counts->all.count; i--;) {
    amount_add(&sums[i].total, all[i].self);
    if (all[i].parent != XH_NONE)
      amount_add(&sums[all[i].parent].total, sums[i].total);
  }
  bool is_added = true;
  for (size_t i = 0; is_added && i < counts->all.count; i++) {
    amount total = sums[i].total;
    uint64_t self = kind == SUMS_OF_WEIGHTS ? all[i].self.weight : all[i].self.count;
    xh_node node = {.count = total.count,
                    .sum = kind == SUMS_OF_WEIGHTS ? total.weight : total.count,
                    .self = self,
                    .leaf_count = all[i].self.count,
                    .leaf_sum = self,
                    .thread = all[i].thread};
    uint32_t parent = all[i].parent == XH_NONE ? XH_NONE : sums[all[i].parent].path;
    sums[i].path = paths_number(trees->paths, parent, all[i].function, error);
    is_added = sums[i].path != XH_NONE && trees_add(trees, sums[i].path, &node, error);
  }
  free(sums);
  return is_added;
}

void stack_counts_deinit(stack_counts *counts) {
  free(counts->all.items);
  free(counts->last.items);
  xh_map_deinit(&counts->roots);
  xh_map_deinit(&counts->children);
  *counts = (stack_counts){0};
}
