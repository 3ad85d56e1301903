/* Follows one thread's balanced records (XH_WANT_BALANCED), for a plugin that must act when a call
 * begins as well as when it ends. A zeroed stack is empty; free its `items` when done. */
#ifndef XHOST_DRAFT_STACK_H
#define XHOST_DRAFT_STACK_H

#include <xhost/events.h>
#include <xhost/kit/units.h>
#include <xhost/kit/vector.h>

typedef struct xh_stack_frame {
  uint64_t start;
  uint64_t callees; /* their durations so far */
  uint64_t tag;     /* the plugin's own */
  uint32_t function;
  uint32_t flags;
} xh_stack_frame;

typedef XH_VECTOR(xh_stack_frame) xh_stack;

/* The stack must not be empty. */
static inline xh_stack_frame *xh_stack_top(const xh_stack *stack) {
  return &stack->items[stack->count - 1];
}

/* False when memory runs out. */
static inline bool xh_stack_enter(xh_stack *stack, const xh_record *entry, uint64_t tag) {
  xh_stack_frame frame = {entry->time, 0, tag, entry->function, entry->flags};
  return XH_PUSH(*stack, frame);
}

/* The call that `exit` ends, as in the stream of calls, but without its node and the flags NESTED,
 * RECURSES and LEAF. The stack must not be empty. */
static inline xh_call xh_stack_leave(xh_stack *stack, const xh_record *exit) {
  const xh_stack_frame *left = &stack->items[--stack->count];
  bool is_negative = exit->time < left->start;
  xh_call call;
  call.start = left->start;
  call.duration = is_negative ? 0 : exit->time - left->start;
  call.self = call.duration > left->callees ? call.duration - left->callees : 0;
  call.function = left->function;
  call.caller = stack->count ? xh_stack_top(stack)->function : 0;
  call.node = XH_NONE;
  call.thread = exit->thread;
  call.depth = (uint32_t)stack->count;
  call.flags = left->flags | exit->flags | (is_negative ? XH_CALL_NEGATIVE : 0);
  if (stack->count)
    xh_stack_top(stack)->callees = xh_add_saturating(xh_stack_top(stack)->callees, call.duration);
  return call;
}

#endif
