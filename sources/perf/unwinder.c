#include "perf/unwinder.h"

#include "perf/unwind_step.h"

#include <xhost/kit/feed.h>

// A frame takes a word of the copy, unless it was interrupted. Only damage can make more.
enum { MOST_FRAMES = LARGEST_RECORD / 8 };

typedef struct walk {
  unwinder *worker;
  const xh_feed *feed;
  const unwind_job *job;
  unwind_state state;
  const span *code; // that holds the frame's address
  bool has_guessed;
  bool lacks_memory;
} walk;

static inline void find_code(walk *its, uint64_t address) {
  address_space space = its->job->space;
  if (its->code && span_holds(its->code, space, address))
    return;
  span *slot = span_slot(&its->worker->spans, space, address);
  if (!span_holds(slot, space, address))
    find_user_span(its->worker->files, its->feed, space, address, slot);
  its->code = slot;
}

static const unwind_rule *learn_rule(walk *its, xh_address place) {
  unwinder *worker = its->worker;
  const unwind_rule *rule =
      unwind_tables_find(worker->tables, its->feed, its->state.machine, place);
  uint32_t index = rule ? xh_map_number(&worker->by_rule, (uintptr_t)rule) : XH_NONE;
  if (index != XH_NONE && XH_EXTEND(worker->rules, (size_t)index + 1) &&
      XH_EXTEND(worker->by_module, (size_t)place.module + 1) &&
      xh_map_put(&worker->by_module.items[place.module], place.address, index))
    return worker->rules.items[index] = rule;
  its->lacks_memory = true;
  return rule_of_kind(RULE_OUTERMOST);
}

static inline const unwind_rule *rule_at(walk *its, xh_address place) {
  const unwinder *worker = its->worker;
  if (!place.module || place.flags & XH_ADDRESS_FILE_OFFSET)
    return rule_of_kind(RULE_NO_FILE);
  uint32_t index = place.module < worker->by_module.count
                       ? xh_map_find(&worker->by_module.items[place.module], place.address)
                       : XH_NONE;
  return index == XH_NONE ? learn_rule(its, place) : worker->rules.items[index];
}

static stack_end cause_of(const unwind_rule *rule) {
  if (rule->kind == RULE_KNOWN) // its register was saved beyond the copy
    return END_OF_COPY;
  return rule->kind == RULE_NO_FILE ? END_NO_FILE : END_NO_TABLE;
}

static bool has_no_frame(const unwind_state *state) {
  unsigned frame_pointer = state->machine->frame_pointer;
  return has_register(state, frame_pointer) && state->registers[frame_pointer] == 0;
}

// Code that keeps no frame pointer has any value in that register. So a guess counts only if it
// leads into code, and a zero there is no sign of the outermost frame.
static stack_end walk_stack(walk *its, address_list *chain) {
  unwind_state *state = &its->state;
  const unwind_rule *guessed = NULL; // the rule that was of no use in the last step
  bool was_interrupted = true;
  for (size_t depth = 0; depth < MOST_FRAMES; depth++) {
    // A call that never returns may be the last instruction of its function.
    uint64_t address = state->registers[state->machine->program_counter] - !was_interrupted;
    find_code(its, address);
    if (!its->code->is_code)
      return !depth ? END_UNMAPPED : guessed ? cause_of(guessed) : END_DAMAGED;
    its->has_guessed |= guessed != NULL;
    xh_address place = span_translate(its->code, address);
    const unwind_rule *rule = rule_at(its, place);
    // The host looks one byte back from all but the first, and a handler returns to a first byte.
    if (depth)
      place.address += rule->is_signal && !was_interrupted ? 2 : 1;
    if ((depth || its->job->is_in_kernel) && !XH_PUSH(*chain, place))
      its->lacks_memory = true;
    stack_end end;
    if (can_follow_rule(state, rule)) {
      if ((end = step_by_rule(state, rule, was_interrupted)) != END_REACHED)
        return end;
      guessed = NULL;
    } else if (rule->kind == RULE_OUTERMOST ||
               (rule->kind == RULE_ENDS_AT_ZERO && has_no_frame(state))) {
      return END_REACHED;
    } else if ((end = step_by_frame_pointer(state)) != END_REACHED) {
      return guessed && end == END_OF_COPY ? end : cause_of(rule);
    } else {
      guessed = rule;
    }
    was_interrupted = rule->is_signal && !guessed;
  }
  return END_DAMAGED;
}

bool unwind(unwinder *worker, const xh_feed *feed, const unwind_job *job, address_list *chain,
            bool *is_finished) {
  cursor copy;
  if (!worker->buffer && !(worker->buffer = xh_read_buffer(LARGEST_RECORD)))
    return xh_feed_no_memory(feed);
  if (!user_copy_load(&job->copy, feed, worker->buffer, &copy))
    return false;
  walk its = {.worker = worker, .feed = feed, .job = job};
  state_quality quality = unwind_state_init(&its.state, &worker->machine, job->registers, copy);
  stack_end end = quality == STATE_FOREIGN ? END_FOREIGN : END_DAMAGED;
  if (quality == STATE_WHOLE)
    end = walk_stack(&its, chain);
  else if (quality == STATE_ABSENT && job->is_in_kernel)
    end = END_REACHED;
  census_count(&worker->census, end, job->place);
  worker->census.guessed_count += its.has_guessed;
  *is_finished = end == END_REACHED;
  return !its.lacks_memory || xh_feed_no_memory(feed);
}

void unwinder_deinit(unwinder *worker) {
  for (size_t i = 0; i < worker->by_module.count; i++)
    xh_map_deinit(&worker->by_module.items[i]);
  free(worker->by_module.items);
  free(worker->rules.items);
  xh_map_deinit(&worker->by_rule);
  free(worker->buffer);
}
