#include "accountant/stack.h"

#include "base/limits.h"

#include <stdlib.h>

// Function indexes are dense, so with this many buckets two on one stack seldom share one.
enum { FIRST_HEIGHT = 4, BUCKETS_PER_FRAME = 16, GROWTH = 4 };

bool stack_grow(call_stack *stack, failure *error) {
  if (stack->max_height >= MAX_STACK_DEPTH)
    return fail(error, "calls nest over %d deep; are the exits missing?", MAX_STACK_DEPTH);
  uint32_t max_height = stack->max_height ? stack->max_height * GROWTH : FIRST_HEIGHT;
  uint32_t bucket_count = max_height < MAX_FUNCTIONS / BUCKETS_PER_FRAME
                              ? max_height * BUCKETS_PER_FRAME
                              : MAX_FUNCTIONS;
  running_call *frames = realloc(stack->frames, ((size_t)max_height + 1) * sizeof *frames);
  if (!frames)
    return fail_memory(error);
  stack->frames = frames;
  uint32_t *buckets = calloc(bucket_count, sizeof *buckets);
  if (!buckets)
    return fail_memory(error);
  if (stack->max_height == 0)
    frames[0] = (running_call){.node = XH_NONE};
  for (uint32_t height = 1; height <= stack->height; height++) {
    uint32_t *bucket = &buckets[frames[height].function & (bucket_count - 1)];
    frames[height].next_in_bucket = *bucket;
    *bucket = height;
  }
  free(stack->buckets);
  *stack = (call_stack){frames, buckets, bucket_count - 1, stack->height, max_height};
  return true;
}

void stack_deinit(call_stack *stack) {
  free(stack->frames);
  free(stack->buckets);
  *stack = (call_stack){0};
}
