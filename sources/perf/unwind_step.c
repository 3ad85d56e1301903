#include "perf/unwind_step.h"

#include <dwarf.h>
#include <elf.h>

static stack_end why_stuck(const unwind_state *state) {
  return state->has_passed_stack ? END_OF_COPY : END_DAMAGED;
}

// Tables go on listing a register that an epilogue has popped. Its slot is then below the stack.
static inline void restore_saved(unwind_state *state, const unwind_rule *rule,
                                 uint64_t frame_address) {
  for (uint32_t i = 0; i < rule->saved_count; i++) {
    saved_register saved = rule->saved[i];
    uint64_t value, address = frame_address + (uint64_t)(int64_t)saved.offset;
    if (read_stack(state, address, &value))
      set_register(state, saved.number, value);
    else if (address >= state->stack_address || saved.number == state->machine->program_counter)
      forget_register(state, saved.number);
  }
}

// All formulas see the callee's registers, so they work on a copy.
static bool follow_formulas(unwind_state *state, const unwind_rule *rule) {
  const rule_formulas *formulas = rule->formulas;
  unwind_state callee = *state;
  Dwarf_Op plain = {DW_OP_bregx, rule->frame_base, (uint64_t)(int64_t)rule->frame_offset, 0};
  uint64_t frame_address, value;
  bool has_frame = expression_evaluate(formulas->frame_address.count ? formulas->frame_address
                                                                     : (expression){&plain, 1},
                                       &callee, 0, &frame_address);
  set_register(state, state->machine->stack_pointer, frame_address);
  restore_saved(state, rule, frame_address);
  for (size_t i = 0; i < formulas->count; i++) {
    const computed_register *computed = &formulas->registers[i];
    if (expression_evaluate(computed->formula, &callee, frame_address, &value) &&
        (!computed->is_in_memory || read_stack(&callee, value, &value)))
      set_register(state, computed->number, value);
    else
      forget_register(state, computed->number);
  }
  state->has_passed_stack |= callee.has_passed_stack;
  return has_frame;
}

stack_end step_by_rule(unwind_state *state, const unwind_rule *rule, bool was_interrupted) {
  const architecture *machine = state->machine;
  uint64_t *stack_pointer = &state->registers[machine->stack_pointer],
           callee_stack = *stack_pointer;
  state->has_passed_stack = false;
  if (!rule->formulas) {
    uint64_t frame_address =
        state->registers[rule->frame_base] + (uint64_t)(int64_t)rule->frame_offset;
    set_register(state, machine->stack_pointer, frame_address);
    restore_saved(state, rule, frame_address);
  } else if (!follow_formulas(state, rule)) {
    return why_stuck(state);
  }
  if (!has_register(state, rule->return_register))
    return why_stuck(state);
  // A handler may have a stack of its own, anywhere.
  bool has_risen = *stack_pointer > callee_stack || rule->is_signal;
  bool may_keep = was_interrupted && rule->return_register != machine->program_counter;
  if ((!has_risen && !was_interrupted) || (rule->keeps_return_register && !may_keep))
    return END_DAMAGED;
  set_register(state, machine->program_counter,
               state->registers[rule->return_register] & machine->address_mask);
  return END_REACHED;
}

// On both machines it points to the caller's frame pointer, with the return address above it.
stack_end step_by_frame_pointer(unwind_state *state) {
  const architecture *machine = state->machine;
  if (!has_register(state, machine->frame_pointer))
    return END_OF_COPY;
  uint64_t record = state->registers[machine->frame_pointer], outer_record, return_address;
  if (record % 8 || record < state->registers[machine->stack_pointer])
    return END_DAMAGED;
  if (!read_stack(state, record, &outer_record) || !read_stack(state, record + 8, &return_address))
    return END_OF_COPY;
  state->known = 0;
  set_register(state, machine->frame_pointer, outer_record);
  set_register(state, machine->program_counter, return_address & machine->address_mask);
  set_register(state, machine->stack_pointer, record + 16);
  // There the record may lie anywhere in its frame, so the value is only a lower bound.
  if (machine->elf_machine == EM_AARCH64)
    forget_register(state, machine->stack_pointer);
  return END_REACHED;
}
