// A call is known to be slow only when it ends, so all calls inside one that may match are logged,
// and cut off again if it is not kept. The log goes to a temporary file when it gets long.
#include "slowest.h"
#include <xhost/kit/heap.h>
#include <xhost/kit/stack.h>

// The tag of a frame is its index in the log, or this.
#define NOT_LOGGED UINT64_MAX

typedef struct followed_thread {
  xh_stack stack;
  argument_stack arguments;
} followed_thread;

typedef struct slow_call {
  uint64_t duration;
  uint64_t start;
  uint64_t first; // its subtree is its thread's items in this part of the log
  uint64_t end;
  const xh_thread *thread;
} slow_call;

static int compare_places(const void *left_item, const void *right_item) {
  const slow_call *left = left_item, *right = right_item;
  int order = xh_compare_threads(left->thread, right->thread);
  return order ? order : XH_COMPARE(left->first, right->first);
}

// The slower comes first, and then the earlier.
static int compare_ranks(const void *left_item, const void *right_item) {
  const slow_call *left = left_item, *right = right_item;
  if (left->duration != right->duration)
    return XH_COMPARE(right->duration, left->duration);
  return left->start != right->start ? XH_COMPARE(left->start, right->start)
                                     : compare_places(left, right);
}

static bool ranks_lower(const slow_call *left, const slow_call *right) {
  return compare_ranks(left, right) > 0;
}

XH_DEFINE_HEAP(slow_calls, slow_call, ranks_lower)

static void pin(slowest *self) {
  self->pinned = self->log.count;
  self->pinned_words = self->values.words.count;
}

static int32_t offer(slowest *self, const xh_call *call, uint64_t first) {
  bool is_full = self->kept.count == self->most;
  if (is_full && call->duration < self->kept.items[0].duration)
    return XH_OK;
  slow_call offered = {call->duration, call->start, first, self->log.count,
                       xh_thread_of(self->host, call->thread)};
  if (is_full && compare_ranks(&offered, &self->kept.items[0]) > 0)
    return XH_OK;
  pin(self);
  if (is_full)
    slow_calls_sink(self->kept.items, self->kept.count, 0, offered);
  else if (XH_PUSH(self->kept, offered))
    slow_calls_raise(self->kept.items, self->kept.count - 1, offered);
  else
    return xh_out_of_memory(self->host);
  return XH_OK;
}

static bool is_logging(const xh_stack *stack) {
  return stack->count && xh_stack_top(stack)->tag != NOT_LOGGED;
}

// Only the thread that added last may cut anything off.
static void take_turn(slowest *self, uint32_t thread) {
  if (self->last_thread != thread)
    pin(self);
  self->last_thread = thread;
}

static xh_array values_in(const xh_batch *batch, const xh_record *record) {
  return record->detail ? xh_detail_of(batch, record)->values : (xh_array){0};
}

static int32_t enter(slowest *self, query *wanted, followed_thread *thread, const xh_record *entry,
                     xh_array arguments) {
  xh_stack *stack = &thread->stack;
  xh_call begun = {.start = entry->time,
                   .function = entry->function,
                   .caller = stack->count ? xh_stack_top(stack)->function : 0,
                   .thread = entry->thread,
                   .depth = (uint32_t)stack->count};
  uint64_t index = NOT_LOGGED;
  if (is_logging(stack) ? begun.depth <= wanted->max_depth : may_match(wanted, &begun)) {
    index = self->log.count;
    take_turn(self, entry->thread);
    xh_call *item = xh_spool_append(&self->log);
    if (!item || (arguments.count &&
                  !hold_arguments(&self->values, &thread->arguments, begun.depth, arguments)))
      return XH_FAILED;
    *item = begun;
  }
  return xh_stack_enter(stack, entry, index) ? XH_OK : xh_out_of_memory(self->host);
}

static bool keep_values(slowest *self, const query *wanted, argument_stack *arguments,
                        xh_call *call, xh_array results) {
  bool is_kept = true;
  if (call->duration >= wanted->min_duration &&
      (results.count || has_arguments(arguments, call->depth))) {
    take_turn(self, call->thread);
    is_kept = store_values(&self->values, arguments, call->depth, results, &call->node);
  }
  drop_arguments(arguments, call->depth);
  return is_kept;
}

static int32_t leave(slowest *self, query *wanted, followed_thread *thread, const xh_record *exit,
                     xh_array results) {
  xh_stack *stack = &thread->stack;
  uint64_t index = xh_stack_top(stack)->tag;
  xh_call call = xh_stack_leave(stack, exit);
  if (index == NOT_LOGGED)
    return XH_OK;
  if (((results.count || thread->arguments.count) &&
       !keep_values(self, wanted, &thread->arguments, &call, results)) ||
      !xh_spool_replace(&self->log, index, &call) ||
      (matches(wanted, &call) && offer(self, &call, index) != XH_OK))
    return XH_FAILED;
  if (self->last_thread != exit->thread)
    return XH_OK;
  if (!is_logging(stack) || call.duration < wanted->min_duration)
    xh_spool_truncate(&self->log, index > self->pinned ? index : self->pinned);
  if (!is_logging(stack))
    xh_spool_truncate(&self->values.words, self->pinned_words);
  return XH_OK;
}

int32_t slowest_take(slowest *self, query *wanted, const xh_batch *batch) {
  self->log.host = self->values.words.host = self->host;
  self->log.item_size = sizeof(xh_call);
  XH_EACH (xh_record, record, batch->items) {
    if (!XH_EXTEND(self->threads, (size_t)record->thread + 1))
      return xh_out_of_memory(self->host);
    followed_thread *thread = &self->threads.items[record->thread];
    if (xh_is_entry(record) &&
        enter(self, wanted, thread, record, values_in(batch, record)) != XH_OK)
      return XH_FAILED;
    if (xh_is_exit(record) && thread->stack.count &&
        leave(self, wanted, thread, record, values_in(batch, record)) != XH_OK)
      return XH_FAILED;
  }
  return XH_OK;
}

static int32_t write_subtree(slowest *self, const query *wanted, listing *list,
                             const slow_call *slow, uint64_t rank) {
  xh_call root = {0};
  for (uint64_t index = slow->first; index < slow->end; index++) {
    const xh_call *call = xh_spool_at(&self->log, index);
    if (!call)
      return XH_FAILED;
    if (index == slow->first)
      root = *call;
    if (call->thread != root.thread || call->duration < wanted->min_duration)
      continue;
    listed_call row = {.call = call, .rank = rank, .level = call->depth - root.depth};
    if (!load_values(&self->values, call->node, &row.values))
      return XH_FAILED;
    if (!listing_add(list, &row))
      return xh_out_of_memory(self->host);
    if (list->out->flags & XH_OUTPUT_BROKEN)
      break;
  }
  return XH_OK;
}

int32_t slowest_write(slowest *self, const query *wanted, listing *list) {
  // In a trace, a slow call inside another must not come twice.
  bool is_trace = list->format == FORMAT_CHROME;
  XH_SORT(self->kept, is_trace ? compare_places : compare_ranks);
  const slow_call *written = NULL;
  for (size_t i = 0; i < self->kept.count; i++) {
    const slow_call *slow = &self->kept.items[i];
    if (is_trace && written && written->thread == slow->thread && slow->first < written->end)
      continue;
    if (write_subtree(self, wanted, list, slow, i + 1) != XH_OK)
      return XH_FAILED;
    written = slow;
  }
  return XH_OK;
}

void slowest_deinit(slowest *self) {
  for (size_t i = 0; i < self->threads.count; i++) {
    free(self->threads.items[i].stack.items);
    argument_stack_deinit(&self->threads.items[i].arguments);
  }
  free(self->threads.items);
  free(self->kept.items);
  xh_spool_deinit(&self->log);
  value_store_deinit(&self->values);
}
