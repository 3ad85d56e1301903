#include "perf/unwind_state.h"

#include <elf.h>

enum { NO_NUMBER = UINT8_MAX, ABI_OF_64_BITS = 2 };

// perf's order is ax, bx, cx, dx, si, di, bp, sp, ip, the flags, six segments, and r8 to r15.
static const uint8_t x86_64_numbers[] = {
    0,         3,         2,         1,         4, 5, 6,  7,  16, NO_NUMBER, NO_NUMBER, NO_NUMBER,
    NO_NUMBER, NO_NUMBER, NO_NUMBER, NO_NUMBER, 8, 9, 10, 11, 12, 13,        14,        15};

static const architecture x86_64 = {.elf_machine = EM_X86_64,
                                    .stack_pointer = 7,
                                    .frame_pointer = 6,
                                    .program_counter = 16,
                                    .address_mask = UINT64_MAX,
                                    .dwarf_numbers = x86_64_numbers,
                                    .renumbered_count = sizeof x86_64_numbers};

static const architecture aarch64 = {.elf_machine = EM_AARCH64,
                                     .stack_pointer = 31,
                                     .frame_pointer = 29,
                                     .program_counter = 32,
                                     .address_mask = (UINT64_C(1) << 48) - 1};

// A recording that was cut short has no name for it, but perf asks each for other registers.
static const architecture *find_architecture(const char *name, uint64_t registers) {
  if (*name ? strcmp(name, "x86_64") == 0 : registers == 0xff0fff)
    return &x86_64;
  if (*name ? strcmp(name, "aarch64") == 0 || strcmp(name, "arm64") == 0
            : (registers & ~(UINT64_C(1) << 46)) == 0x1ffffffff)
    return &aarch64;
  return NULL;
}

static void take_registers(unwind_state *state, uint64_t recorded, cursor *from) {
  const architecture *machine = state->machine;
  for (; recorded; recorded &= recorded - 1) {
    unsigned number = (unsigned)__builtin_ctzll(recorded);
    uint64_t value = take_u64(from);
    if (machine->dwarf_numbers && number < machine->renumbered_count)
      number = machine->dwarf_numbers[number];
    if (number < REGISTER_LIMIT)
      set_register(state, number, value);
  }
}

state_quality unwind_state_init(unwind_state *state, const machine_name *name, uint64_t registers,
                                cursor copy) {
  uint64_t abi = take_u64(&copy);
  if (!abi)
    return copy.is_overrun ? STATE_DAMAGED : STATE_ABSENT;
  const architecture *machine = find_architecture(name->text, registers);
  if (!machine || abi != ABI_OF_64_BITS)
    return STATE_FOREIGN;
  state->machine = machine;
  state->known = 0;
  take_registers(state, registers, &copy);
  if (!has_register(state, machine->stack_pointer) ||
      !has_register(state, machine->program_counter))
    return STATE_FOREIGN;
  // The room for the stack has a fixed size, and how much of it is used comes last.
  cursor room = take_part(&copy, take_u64(&copy));
  state->stack = take_part(&room, room.left ? take_u64(&copy) : 0);
  state->stack_address = state->registers[machine->stack_pointer];
  return copy.is_overrun || room.is_overrun ? STATE_DAMAGED : STATE_WHOLE;
}
