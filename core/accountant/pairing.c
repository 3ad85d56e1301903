#include "accountant/pairing.h"

#include <string.h>

static const struct {
  const char *name;
  const char *description;
  const char *problem; // after the function's name
} damages[DAMAGE_KINDS] = {
    [DAMAGE_UNWOUND] = {"unwound_calls", "calls without an exit ended with their caller",
                        "has no exit: a caller exits first"},
    [DAMAGE_UNMATCHED] = {"unmatched_exits", "exits skipped that match no call",
                          "exits, but is not the running call"},
    [DAMAGE_OPEN] = {"open_calls", "calls still open at the end",
                     "is still running at its thread's last record"},
    [DAMAGE_NEGATIVE] = {"negative_durations", "negative durations taken as 0",
                         "exits before it was entered"},
};

static bool note_damage(struct pairer *pairer, damage kind, uint32_t function, uint64_t place,
                        failure *error) {
  if (pairer->damage[kind].count++ == 0)
    pairer->damage[kind].first_place = place;
  if (!pairer->rules.is_fatal[kind])
    return true;
  failure_set(error, false, "%s%.1000s %s; %s", function ? "function " : "a call",
              symbols_name(pairer->symbols, function), damages[kind].problem,
              pairer->rules.fatal_advice);
  return false;
}

static bool append(record_list *list, const xh_record *records, size_t count, failure *error) {
  if (!list || count == 0)
    return true;
  if (!XH_RESERVE(*list, list->count + count))
    return fail_memory(error);
  memcpy(list->items + list->count, records, count * sizeof *records);
  list->count += count;
  return true;
}

// Ends the top frame with `exit`, which need not name it.
static bool leave(struct pairer *pairer, call_stack *stack, xh_record exit, paired out,
                  failure *error) {
  const running_call *top = &stack->frames[stack->height];
  bool is_negative = exit.time < top->start;
  exit.function = top->function;
  if (is_negative && !note_damage(pairer, DAMAGE_NEGATIVE, top->function, exit.place, error))
    return false;
  if (!XH_RESERVE(*out.calls, out.calls->count + 1))
    return fail_memory(error);
  stack_pop(stack, is_negative ? top->start : exit.time,
            flags_of_exit(&exit) | (is_negative ? XH_CALL_NEGATIVE : 0), exit.thread,
            &out.calls->items[out.calls->count++]);
  return append(out.balanced, &exit, 1, error);
}

// Ends the frames above `height`, which have no exits of their own.
static bool abandon(struct pairer *pairer, call_stack *stack, uint32_t height, damage kind,
                    xh_record exit, paired out, failure *error) {
  exit.kind = XH_RECORD_EXIT;
  exit.detail = 0;
  exit.flags = kind == DAMAGE_OPEN ? XH_CALL_OPEN : XH_CALL_UNWOUND;
  while (stack->height > height)
    if (!note_damage(pairer, kind, stack->frames[stack->height].function, exit.place, error) ||
        !leave(pairer, stack, exit, out, error))
      return false;
  return true;
}

static bool take_exit(struct pairer *pairer, call_stack *stack, const xh_record *exit, paired out,
                      failure *error) {
  uint32_t height = exit->function ? stack_find(stack, exit->function) : stack->height;
  if (height == 0 || (height < stack->height && pairer->rules.skips_deep_exits))
    return note_damage(pairer, DAMAGE_UNMATCHED, exit->function, exit->place, error);
  return abandon(pairer, stack, height, DAMAGE_UNWOUND, *exit, out, error) &&
         leave(pairer, stack, *exit, out, error);
}

static bool take_entry(struct pairer *pairer, call_stack *stack, const xh_record *entry,
                       failure *error) {
  if (stack->height == stack->max_height && !stack_grow(stack, error))
    return false;
  uint32_t node = XH_NONE;
  if (pairer->paths && stack->height < pairer->paths->levels &&
      (node = paths_number(pairer->paths, stack->frames[stack->height].node, entry->function,
                           error)) == XH_NONE)
    return false;
  stack_push(stack, entry, node);
  return true;
}

static bool take_any(struct pairer *pairer, call_stack *stack, const xh_record *record, paired out,
                     failure *error) {
  if (xh_is_exit(record))
    return take_exit(pairer, stack, record, out, error);
  return (!xh_is_entry(record) || take_entry(pairer, stack, record, error)) &&
         append(out.balanced, record, 1, error);
}

// The common case: one thread's entries along known paths, and exits that match. Returns the first
// record that is anything else. `calls` has room for a call per record.
static inline __attribute__((always_inline)) const xh_record *
take_run(call_stack *shared, const path_table *paths, const xh_record *record, const xh_record *end,
         call_list *calls) {
  call_stack stack = *shared; // a copy stays in registers
  xh_call *call = calls->items + calls->count;
  uint32_t thread = record->thread;
  uint32_t node = XH_NONE;
  for (; record < end && record->thread == thread; record++) {
    const running_call *top = &stack.frames[stack.height];
    if (record->kind == XH_RECORD_ENTRY) {
      bool has_path = paths && stack.height < paths->levels;
      node = has_path ? paths_find_from(paths, node + 1, top->node, record->function) : XH_NONE;
      if (stack.height == stack.max_height || (has_path && node == XH_NONE))
        break;
      stack_push(&stack, record, node);
    } else {
      if (!xh_is_exit(record) || record->function != top->function || stack.height == 0 ||
          record->time < top->start)
        break;
      stack_pop(&stack, record->time, flags_of_exit(record), thread, call++);
    }
  }
  shared->height = stack.height;
  calls->count = (size_t)(call - calls->items);
  return record;
}

// Not inlined, so that each loop has the registers to itself.
__attribute__((noinline)) const xh_record *
pair_plain_run(call_stack *stack, const xh_record *record, const xh_record *end, call_list *calls) {
  return take_run(stack, NULL, record, end, calls);
}

static __attribute__((noinline, nonnull)) const xh_record *
take_run_with_nodes(call_stack *stack, const path_table *paths, const xh_record *record,
                    const xh_record *end, call_list *calls) {
  return take_run(stack, paths, record, end, calls);
}

thread_state *pairer_thread(struct pairer *pairer, uint32_t thread, failure *error) {
  if (!XH_EXTEND(pairer->threads, (size_t)thread + 1)) {
    (void)fail_memory(error);
    return NULL;
  }
  thread_state *state = &pairer->threads.items[thread];
  bool is_ready =
      state->stack.frames || ((XH_PUSH(pairer->active_threads, thread) || fail_memory(error)) &&
                              stack_grow(&state->stack, error));
  return is_ready ? state : NULL;
}

// Takes at least one record. Returns the next, or NULL.
static const xh_record *take_some(struct pairer *pairer, const xh_record *record,
                                  const xh_record *end, paired out, failure *error) {
  thread_state *state = pairer_thread(pairer, record->thread, error);
  if (!state ||
      !(XH_RESERVE(*out.calls, out.calls->count + (size_t)(end - record)) || fail_memory(error)))
    return NULL;
  const xh_record *next =
      pairer->paths ? take_run_with_nodes(&state->stack, pairer->paths, record, end, out.calls)
                    : pair_plain_run(&state->stack, record, end, out.calls);
  if (next == record ? !take_any(pairer, &state->stack, next++, out, error)
                     : !append(out.balanced, record, (size_t)(next - record), error))
    return NULL;
  state->last_time = next[-1].time;
  state->last_place = next[-1].place;
  return next;
}

bool pairer_take(struct pairer *pairer, const record_list *records, paired out, failure *error) {
  for (size_t at = 0; at < records->count;) {
    const xh_record *record = &records->items[at];
    const xh_record *next = take_some(pairer, record, records->items + records->count, out, error);
    if (!next)
      return fail_at_place(error, pairer->input, record->place);
    at = (size_t)(next - records->items);
  }
  return true;
}

// A recursion is named once, by its outermost call.
static void keep_open_call(struct pairer *pairer, const xh_call *call) {
  if (call->flags & XH_CALL_NESTED)
    return;
  if (pairer->open_call_count == KEPT_OPEN_CALLS)
    pairer->has_more_open_calls = true;
  else
    pairer->first_open_calls[pairer->open_call_count++] = *call;
}

bool pairer_end_input(struct pairer *pairer, paired out, failure *error) {
  for (size_t i = 0; i < pairer->active_threads.count; i++) {
    uint32_t thread = pairer->active_threads.items[i];
    thread_state *state = &pairer->threads.items[thread];
    xh_record exit = {.time = state->last_time, .place = state->last_place, .thread = thread};
    size_t before = out.calls->count;
    if (!abandon(pairer, &state->stack, 0, DAMAGE_OPEN, exit, out, error))
      return fail_at_place(error, pairer->input, exit.place);
    for (size_t at = out.calls->count; at > before; at--)
      keep_open_call(pairer, &out.calls->items[at - 1]);
    stack_deinit(&state->stack);
  }
  pairer->active_threads.count = 0;
  return true;
}

bool pairer_log_damage(struct pairer *pairer, repair_log *log, uint32_t input, failure *error) {
  for (size_t kind = 0; kind < DAMAGE_KINDS; kind++) {
    xh_repair repair = pairer->damage[kind];
    pairer->damage[kind].count = 0;
    repair.first_input = input;
    repair.name = damages[kind].name;
    repair.description = damages[kind].description;
    if (!repair_log_note(log, repair, error))
      return false;
  }
  return true;
}

void pairer_deinit(struct pairer *pairer) {
  for (size_t i = 0; i < pairer->threads.count; i++)
    stack_deinit(&pairer->threads.items[i].stack);
  free(pairer->threads.items);
  free(pairer->active_threads.items);
}
