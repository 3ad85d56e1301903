#include "results/stack_counts.h"

// A large tree does not fit the processor's cache, and a search by parent and function must wait
// for each level before it can ask for the next. So a path's slot follows from its functions alone,
// and the slots of a whole stack are fetched at once.
typedef struct stack_slot {
  uint32_t function; // plus one; 0 in a free slot
  uint32_t parent;
  uint32_t hash;
  uint32_t index;
} stack_slot;

enum { FIRST_SLOTS = 64, LEVELS_AT_ONCE = 64 };

// No two threads have the same hash for one function, so a root's slot need not hold its thread.
static uint32_t extend_hash(uint32_t hash, uint32_t function) {
  hash = (hash ^ function * 0x85ebca6bu) * 0x9e3779b1u;
  return hash ^ hash >> 15;
}

static stack_slot *slot_for(const stack_counts *counts, stack_slot wanted) {
  for (size_t at = wanted.hash;; at++) {
    stack_slot *slot = &counts->slots[at & counts->mask];
    if (!slot->function || (slot->hash == wanted.hash && slot->parent == wanted.parent &&
                            slot->function == wanted.function))
      return slot;
  }
}

static bool make_room(stack_counts *counts, size_t added, failure *error) {
  size_t capacity = counts->slots ? counts->mask + 1 : FIRST_SLOTS;
  while (capacity < (counts->all.count + added) * 3 / 2)
    capacity *= 2;
  if (counts->slots && capacity == counts->mask + 1)
    return true;
  stack_counts grown = {.slots = calloc(capacity, sizeof(stack_slot)), .mask = capacity - 1};
  if (!grown.slots)
    return fail_memory(error);
  for (size_t i = 0; counts->slots && i <= counts->mask; i++)
    if (counts->slots[i].function)
      *slot_for(&grown, counts->slots[i]) = counts->slots[i];
  free(counts->slots);
  counts->slots = grown.slots;
  counts->mask = grown.mask;
  return true;
}

static inline uint32_t number_path(stack_counts *counts, stack_count path, failure *error) {
  stack_slot wanted = {path.function + 1, path.parent, path.hash, (uint32_t)counts->all.count};
  stack_slot *slot = slot_for(counts, wanted);
  if (slot->function)
    return slot->index;
  if (!tree_may_grow(wanted.index, error) || !(XH_PUSH(counts->all, path) || fail_memory(error)))
    return XH_NONE;
  *slot = wanted;
  return wanted.index;
}

uint32_t stack_counts_descend(stack_counts *counts, uint32_t thread, uint32_t parent,
                              uint32_t function, failure *error) {
  uint32_t hash =
      extend_hash(parent == XH_NONE ? thread : counts->all.items[parent].hash, function);
  return make_room(counts, 1, error)
             ? number_path(counts, (stack_count){{0}, function, thread, parent, hash}, error)
             : XH_NONE;
}

uint32_t stack_counts_follow(stack_counts *counts, uint32_t thread, const index_list *functions,
                             failure *error) {
  uint32_t at = XH_NONE, hash = thread, hashes[LEVELS_AT_ONCE];
  for (size_t done = 0, count; done < functions->count; done += count) {
    const uint32_t *next = functions->items + done;
    count = xh_least(functions->count - done, LEVELS_AT_ONCE);
    if (!make_room(counts, count, error))
      return XH_NONE;
    for (size_t i = 0; i < count; i++) {
      hashes[i] = hash = extend_hash(hash, next[i]);
      __builtin_prefetch(&counts->slots[hash & counts->mask]);
    }
    for (size_t i = 0; i < count; i++)
      if ((at = number_path(counts, (stack_count){{0}, next[i], thread, at, hashes[i]}, error)) ==
          XH_NONE)
        return XH_NONE;
  }
  return at;
}

typedef struct summed_path {
  amount total;
  uint32_t path;
} summed_path;

bool stack_counts_to_trees(stack_counts *counts, sum_kind kind, call_trees *trees, failure *error) {
  free(counts->slots);
  counts->slots = NULL;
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
    // Only the stacks of different threads can share a path.
    sums[i].path = (trees->is_per_thread ? paths_number : paths_append)(trees->paths, parent,
                                                                        all[i].function, error);
    is_added = sums[i].path != XH_NONE && trees_add(trees, sums[i].path, &node, error);
  }
  free(sums);
  return is_added;
}

void stack_counts_deinit(stack_counts *counts) {
  free(counts->all.items);
  free(counts->slots);
  *counts = (stack_counts){0};
}
