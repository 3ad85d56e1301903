/* What is known of a thread while its stack is unwound: one frame's registers, and the stack. */
#ifndef PERF_UNWIND_STATE_H
#define PERF_UNWIND_STATE_H

#include "perf/events.h"

/* Registers have their DWARF numbers. The highest is AArch64's vector length. */
enum { REGISTER_LIMIT = 47 };

typedef struct architecture {
  uint16_t elf_machine;
  uint8_t stack_pointer;
  uint8_t frame_pointer;
  uint8_t program_counter; /* the last of those that a frame may save */
  uint64_t address_mask;   /* the rest of a return address may be a signature */
  /* For the lowest of perf's numbers. From there on the two agree. */
  const uint8_t *dwarf_numbers;
  size_t renumbered_count;
} architecture;

typedef struct unwind_state {
  const architecture *machine;
  uint64_t known; /* a bit for each register */
  uint64_t registers[REGISTER_LIMIT];
  uint64_t stack_address;
  cursor stack;
  bool has_passed_stack; /* something was sought outside it */
} unwind_state;

typedef enum state_quality {
  STATE_WHOLE,
  STATE_ABSENT, /* as in a kernel thread */
  STATE_FOREIGN,
  STATE_DAMAGED
} state_quality;

/* From a user copy. `registers` has a bit for each that it holds. */
state_quality unwind_state_init(unwind_state *state, const machine_name *name, uint64_t registers,
                                cursor copy);

static inline bool has_register(const unwind_state *state, uint64_t number) {
  return number < REGISTER_LIMIT && state->known >> number & 1;
}

static inline void set_register(unwind_state *state, unsigned number, uint64_t value) {
  state->registers[number] = value;
  state->known |= UINT64_C(1) << number;
}

static inline void forget_register(unwind_state *state, unsigned number) {
  state->known &= ~(UINT64_C(1) << number);
}

static inline bool read_stack(unwind_state *state, uint64_t address, uint64_t *word) {
  uint64_t depth = address - state->stack_address;
  if (depth >= state->stack.left || state->stack.left - depth < sizeof *word) {
    state->has_passed_stack = true;
    return false;
  }
  *word = load_u64(state->stack.next + depth, state->stack.is_big_endian);
  return true;
}

#endif
