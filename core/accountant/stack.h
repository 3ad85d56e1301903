/* One thread's call stack. Its frames are also chained by function, like a hash table, so that
 * finding a function on the stack does not depend on the depth. */
#ifndef ACCOUNTANT_STACK_H
#define ACCOUNTANT_STACK_H

#include "base/failure.h"

#include <xhost/events.h>
#include <xhost/kit/units.h>

typedef struct running_call {
  uint64_t start;
  uint64_t in_callees;
  uint32_t function;
  uint32_t node;
  uint32_t next_in_bucket; /* a height, or 0 */
  uint32_t flags;
} running_call;

/* A zeroed stack has no room yet. */
typedef struct call_stack {
  running_call
      *frames; /* frames[0] stands for the caller of roots, and frames[height] is the top */
  uint32_t *buckets;
  uint32_t bucket_mask;
  uint32_t height;
  uint32_t max_height;
} call_stack;

bool stack_grow(call_stack *stack, failure *error);
void stack_deinit(call_stack *stack);

/* The height of the function's topmost frame, or 0. */
static inline uint32_t stack_find(const call_stack *stack, uint32_t function) {
  uint32_t height = stack->buckets[function & stack->bucket_mask];
  while (height && stack->frames[height].function != function)
    height = stack->frames[height].next_in_bucket;
  return height;
}

static inline void stack_push(call_stack *stack, const xh_record *entry, uint32_t node) {
  uint32_t function = entry->function;
  uint32_t *bucket = &stack->buckets[function & stack->bucket_mask];
  uint32_t flags = XH_CALL_LEAF | (entry->flags & XH_CALL_CLIPPED);
  uint32_t outer = stack_find(stack, function);
  if (outer) {
    stack->frames[outer].flags |= XH_CALL_RECURSES;
    flags |= XH_CALL_NESTED;
  }
  running_call *top = &stack->frames[stack->height];
  top->flags &= ~XH_CALL_LEAF;
  top[1] = (running_call){entry->time, 0, function, node, *bucket, flags};
  *bucket = ++stack->height;
}

/* Whether the exit ends the top frame, with no need of a repair. */
static inline bool stack_is_ended_by(const call_stack *stack, const xh_record *exit) {
  const running_call *top = &stack->frames[stack->height];
  return stack->height && (exit->function == top->function || !exit->function) &&
         exit->time >= top->start;
}

/* What an exit says of its call. */
static inline uint32_t flags_of_exit(const xh_record *exit) {
  return exit->flags | (exit->kind == XH_RECORD_TAIL_EXIT ? XH_CALL_TAIL_EXIT : 0);
}

/* `end` is not before the top frame's start. */
static inline void stack_pop(call_stack *stack, uint64_t end, uint32_t flags, uint32_t thread,
                             xh_call *call) {
  running_call *top = &stack->frames[stack->height--];
  uint64_t duration = end - top->start;
  stack->buckets[top->function & stack->bucket_mask] = top->next_in_bucket;
  top[-1].in_callees = xh_add_saturating(top[-1].in_callees, duration);
  *call = (xh_call){.start = top->start,
                    .duration = duration,
                    .self = duration > top->in_callees ? duration - top->in_callees : 0,
                    .function = top->function,
                    .caller = top[-1].function,
                    .node = top->node,
                    .thread = thread,
                    .depth = stack->height,
                    .flags = top->flags | flags};
}

#endif
