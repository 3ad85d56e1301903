#include "accountant/local_pairing.h"

// Past these, noting the callers of each run of one thread would cost more than pairing in order.
enum { MOST_CALLERS = 1024, MOST_RUNS = 64 };

typedef struct section {
  size_t end_record;
  size_t end_call;     // with `has_outer_exit`, that exit's call belongs here
  size_t end_open;     // in `left_open`
  uint64_t in_callees; // the durations of its outermost finished calls
  uint32_t thread;
  bool has_entries;
  bool has_outer_exit; // at `end_record`; the next section then continues the run
  size_t first_caller; // these two are known once it is joined
  uint32_t depth;
} section;

// If not, the pairer meets the same failure, and reports it with its place.
static bool may_grow(call_stack *stack) { return stack_grow(stack, &(failure){0}); }

// Takes what pair_plain_run left, unless it ends the section.
static bool take_other(call_stack *stack, const xh_record *record, call_list *calls) {
  if (xh_is_entry(record)) {
    if (stack->height == stack->max_height && !may_grow(stack))
      return false;
    stack_push(stack, record, XH_NONE);
  } else if (xh_is_exit(record)) {
    if (!stack_is_ended_by(stack, record))
      return false;
    stack_pop(stack, record->time, flags_of_exit(record), record->thread,
              &calls->items[calls->count++]);
  }
  return true;
}

// Moves the open calls aside, and leaves the stack empty.
static bool end_section(local_pairer *local, section ended) {
  call_stack *stack = &local->stack;
  for (uint32_t height = 1; height <= stack->height; height++) {
    if (!XH_PUSH(local->left_open, stack->frames[height]))
      return false;
    stack->buckets[stack->frames[height].function & stack->bucket_mask] = 0;
  }
  ended.end_open = local->left_open.count;
  ended.in_callees = stack->frames[0].in_callees;
  ended.has_entries = !(stack->frames[0].flags & XH_CALL_LEAF);
  stack->height = 0;
  return XH_PUSH(local->sections, ended);
}

bool local_pair(local_pairer *local, const record_list *records, call_list *calls, failure *error) {
  call_stack *stack = &local->stack;
  local->sections.count = local->left_open.count = local->callers.count = 0;
  if ((!stack->frames && !stack_grow(stack, error)) ||
      !(XH_RESERVE(*calls, records->count) || fail_memory(error)))
    return false;
  const xh_record *first = records->items;
  for (size_t at = 0, runs = 0; at < records->count && runs < MOST_RUNS;) {
    const xh_record *record = first + at, *end = first + records->count;
    uint32_t thread = record->thread;
    stack->frames[0] = (running_call){.node = XH_NONE, .flags = XH_CALL_LEAF};
    while (record < end && record->thread == thread &&
           (record = pair_plain_run(stack, record, end, calls)) < end && record->thread == thread &&
           take_other(stack, record, calls))
      record++;
    bool is_stopped = record < end && record->thread == thread;
    section ended = {.end_record = (size_t)(record - first),
                     .end_call = calls->count,
                     .thread = thread,
                     .has_outer_exit = is_stopped && stack->height == 0 && xh_is_exit(record)};
    if (!end_section(local, ended))
      return fail_memory(error);
    if (is_stopped && !ended.has_outer_exit)
      break;
    calls->count += ended.has_outer_exit;
    at = ended.end_record + ended.has_outer_exit;
    runs += at == records->count || first[at].thread != thread;
  }
  return true;
}

static bool continues_run(const local_pairer *local, const section *next) {
  return next != local->sections.items && next[-1].has_outer_exit &&
         next[-1].thread == next->thread;
}

static bool note_callers(local_pairer *local, section *joined, const call_stack *stack) {
  joined->depth = stack->height;
  if (continues_run(local, joined)) {
    joined->first_caller = joined[-1].first_caller;
    return true;
  }
  joined->first_caller = local->callers.count;
  for (uint32_t height = 1; height <= stack->height; height++)
    if (!XH_PUSH(local->callers, stack->frames[height].function))
      return false;
  return true;
}

static bool join_section(local_pairer *local, section *joined, call_stack *stack, failure *error) {
  if (!note_callers(local, joined, stack))
    return fail_memory(error);
  running_call *top = &stack->frames[stack->height];
  xh_add_to(&top->in_callees, joined->in_callees);
  top->flags &= joined->has_entries ? ~XH_CALL_LEAF : ~0u;
  for (size_t i = joined == local->sections.items ? 0 : joined[-1].end_open; i < joined->end_open;
       i++) {
    const running_call *open = &local->left_open.items[i];
    if (stack->height == stack->max_height && !stack_grow(stack, error))
      return false;
    stack_push(stack, &(xh_record){.time = open->start, .function = open->function}, XH_NONE);
    top = &stack->frames[stack->height];
    top->in_callees = open->in_callees;
    top->flags = (top->flags & XH_CALL_NESTED) | open->flags;
  }
  return true;
}

bool local_join(local_pairer *local, struct pairer *pairer, record_list *records, call_list *calls,
                failure *error) {
  size_t joined = 0, taken = 0;
  calls->count = 0;
  for (bool is_whole = true; is_whole && joined < local->sections.count;) {
    section *next = &local->sections.items[joined];
    thread_state *state = pairer_thread(pairer, next->thread, error);
    if (state && state->stack.height > MOST_CALLERS)
      break;
    if (!state || !join_section(local, next, &state->stack, error))
      return false;
    joined++;
    size_t before = taken;
    taken = next->end_record;
    calls->count = next->end_call;
    const xh_record *exit = &records->items[taken];
    is_whole = !next->has_outer_exit || stack_is_ended_by(&state->stack, exit);
    if (next->has_outer_exit && is_whole) {
      stack_pop(&state->stack, exit->time, flags_of_exit(exit), exit->thread,
                &calls->items[calls->count++]);
      taken++;
    }
    if (taken > before) {
      state->last_time = records->items[taken - 1].time;
      state->last_place = records->items[taken - 1].place;
    }
  }
  local->sections.count = joined;
  if (taken)
    *records = (record_list){records->items + taken, records->count - taken, 0};
  return true;
}

static void place_section(const local_pairer *local, const section *placed, xh_call *call,
                          const xh_call *end) {
  const uint16_t *times_outside = local->times_outside.items;
  size_t last_known = local->times_outside.count - 1; // which is never outside
  uint32_t depth = placed->depth;
  uint32_t caller = local->callers.items[placed->first_caller + depth - 1];
  for (; call < end; call++) {
    call->flags |= times_outside[xh_least(call->function, last_known)] ? XH_CALL_NESTED : 0;
    call->caller = call->depth ? call->caller : caller;
    call->depth += depth;
  }
}

bool local_place_calls(local_pairer *local, call_list *calls) {
  const uint32_t *callers = local->callers.items;
  for (size_t i = 0; i < local->callers.count; i++)
    if (!XH_EXTEND(local->times_outside, (size_t)callers[i] + 2))
      return false;
  // The callers from `first` to `end` are counted in times_outside.
  uint16_t *times_outside = local->times_outside.items;
  size_t first = 0, end = 0, first_call = 0;
  for (size_t i = 0; i < local->sections.count; i++) {
    const section *placed = &local->sections.items[i];
    for (; first < placed->first_caller && first < end; first++)
      times_outside[callers[first]]--;
    first = placed->first_caller;
    for (end = end < first ? first : end; end < first + placed->depth; end++)
      times_outside[callers[end]]++;
    while (end > first + placed->depth)
      times_outside[callers[--end]]--;
    if (placed->depth)
      place_section(local, placed, calls->items + first_call, calls->items + placed->end_call);
    first_call = placed->end_call + placed->has_outer_exit;
  }
  for (; first < end; first++)
    times_outside[callers[first]]--;
  local->sections.count = local->callers.count = 0;
  return true;
}

void local_pairer_deinit(local_pairer *local) {
  stack_deinit(&local->stack);
  free(local->sections.items);
  free(local->left_open.items);
  free(local->callers.items);
  free(local->times_outside.items);
}
