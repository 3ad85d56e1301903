// In the spool, a word with their count and size in words comes before each call's packed values.
#include "stored_values.h"

#include <xhost/kit/map.h>

typedef struct held_arguments {
  xh_array values; // in a block of their own
  uint32_t depth;
} held_arguments;

static bool lacks_memory(const value_store *store) {
  return xh_out_of_memory(store->words.host) == XH_OK;
}

bool hold_arguments(const value_store *store, argument_stack *stack, uint32_t depth,
                    xh_array values) {
  void *block = XH_RESERVE(*stack, stack->count + 1) ? malloc(xh_packed_size(values)) : NULL;
  if (!block)
    return lacks_memory(store);
  xh_pack_values(block, values);
  stack->items[stack->count++] = (held_arguments){xh_unpack_values(block, values.count), depth};
  return true;
}

bool has_arguments(const argument_stack *stack, uint32_t depth) {
  return stack->count && stack->items[stack->count - 1].depth == depth;
}

void drop_arguments(argument_stack *stack, uint32_t depth) {
  if (has_arguments(stack, depth))
    free((void *)stack->items[--stack->count].values.items);
}

void argument_stack_deinit(argument_stack *stack) {
  while (stack->count)
    drop_arguments(stack, stack->items[stack->count - 1].depth);
  free(stack->items);
}

static bool join(value_store *store, xh_array values, uint32_t flags) {
  XH_EACH (xh_value, value, values) {
    if (!XH_PUSH(store->joined, *value))
      return false;
    store->joined.items[store->joined.count - 1].flags |= flags;
  }
  return true;
}

bool store_values(value_store *store, const argument_stack *stack, uint32_t depth, xh_array results,
                  uint32_t *ticket) {
  store->words.item_size = sizeof(uint64_t);
  if (store->words.count >= XH_NONE)
    return xh_fail(store->words.host, "the arguments under --slowest pass the limit of 32 GiB; "
                                      "thin them with --min-duration or --max-depth") == XH_OK;
  store->joined.count = store->block.count = 0;
  if ((has_arguments(stack, depth) && !join(store, stack->items[stack->count - 1].values, 0)) ||
      !join(store, results, XH_VALUE_AT_EXIT))
    return lacks_memory(store);
  size_t words = (xh_packed_size(XH_VIEW(store->joined)) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
  if (!XH_EXTEND(store->block, 1 + words))
    return lacks_memory(store);
  store->block.items[0] = xh_pair_key((uint32_t)store->joined.count, (uint32_t)words);
  xh_pack_values(store->block.items + 1, XH_VIEW(store->joined));
  *ticket = (uint32_t)store->words.count;
  for (size_t i = 0; i <= words; i++) {
    uint64_t *word = xh_spool_append(&store->words);
    if (!word)
      return false;
    *word = store->block.items[i];
  }
  return true;
}

bool load_values(value_store *store, uint32_t ticket, xh_array *values) {
  *values = (xh_array){0};
  if (ticket == XH_NONE)
    return true;
  const uint64_t *word = xh_spool_at(&store->words, ticket);
  if (!word)
    return false;
  uint32_t count = (uint32_t)(*word >> 32), words = (uint32_t)*word;
  if (!XH_RESERVE(store->block, words))
    return lacks_memory(store);
  for (uint32_t i = 0; i < words; i++) {
    if (!(word = xh_spool_at(&store->words, (uint64_t)ticket + 1 + i)))
      return false;
    store->block.items[i] = *word;
  }
  *values = xh_unpack_values(store->block.items, count);
  return true;
}

void value_store_deinit(value_store *store) {
  xh_spool_deinit(&store->words);
  free(store->joined.items);
  free(store->block.items);
}
