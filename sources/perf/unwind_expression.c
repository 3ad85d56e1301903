#include "perf/unwind_expression.h"

#include <dwarf.h>

enum { MOST_OPERANDS = 32, MOST_STEPS = 256 }; // real ones have a dozen steps

// A fault gives zeros and sets `has_failed`, so one check serves each step.
typedef struct evaluation {
  unwind_state *state;
  uint64_t frame_address;
  uint64_t operands[MOST_OPERANDS];
  size_t count;
  bool has_failed;
} evaluation;

static uint64_t fault(evaluation *run) {
  run->has_failed = true;
  return 0;
}

static void push(evaluation *run, uint64_t value) {
  if (run->count < MOST_OPERANDS)
    run->operands[run->count++] = value;
  else
    fault(run);
}

static uint64_t pop(evaluation *run) {
  return run->count ? run->operands[--run->count] : fault(run);
}

static uint64_t peek(evaluation *run, uint64_t depth) {
  return depth < run->count ? run->operands[run->count - 1 - depth] : fault(run);
}

static uint64_t register_value(evaluation *run, uint64_t number) {
  return has_register(run->state, number) ? run->state->registers[number] : fault(run);
}

static uint64_t load(evaluation *run, uint64_t size) {
  uint64_t word;
  if (size == 0 || size > sizeof word || !read_stack(run->state, pop(run), &word))
    return fault(run);
  uint64_t spare_bits = 64 - 8 * size;
  return (run->state->stack.is_big_endian ? word : word << spare_bits) >> spare_bits;
}

static uint64_t combine(evaluation *run, uint8_t code) {
  uint64_t right = pop(run), left = pop(run);
  int64_t signed_left = (int64_t)left, signed_right = (int64_t)right;
  switch (code) {
  case DW_OP_plus:
    return left + right;
  case DW_OP_minus:
    return left - right;
  case DW_OP_mul:
    return left * right;
  case DW_OP_div:
    return signed_right == -1 ? -left : right ? (uint64_t)(signed_left / signed_right) : fault(run);
  case DW_OP_mod:
    return right ? left % right : fault(run);
  case DW_OP_and:
    return left & right;
  case DW_OP_or:
    return left | right;
  case DW_OP_xor:
    return left ^ right;
  case DW_OP_shl:
    return right < 64 ? left << right : 0;
  case DW_OP_shr:
    return right < 64 ? left >> right : 0;
  case DW_OP_shra:
    return (uint64_t)(signed_left >> (right < 64 ? right : 63));
  case DW_OP_eq:
    return left == right;
  case DW_OP_ne:
    return left != right;
  case DW_OP_lt:
    return signed_left < signed_right;
  case DW_OP_le:
    return signed_left <= signed_right;
  case DW_OP_gt:
    return signed_left > signed_right;
  case DW_OP_ge:
    return signed_left >= signed_right;
  default:
    return fault(run);
  }
}

// Of an operation that pushes one value. libdw has extended the signed operands.
static uint64_t value_of(evaluation *run, const Dwarf_Op *operation) {
  uint8_t code = operation->atom;
  if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
    return (uint64_t)code - DW_OP_lit0;
  if (code >= DW_OP_const1u && code <= DW_OP_consts)
    return operation->number;
  if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
    return register_value(run, (uint64_t)code - DW_OP_breg0) + operation->number;
  switch (code) {
  case DW_OP_bregx:
    return register_value(run, operation->number) + operation->number2;
  case DW_OP_regx:
    return register_value(run, operation->number);
  case DW_OP_call_frame_cfa:
    return run->frame_address;
  case DW_OP_deref:
    return load(run, sizeof(uint64_t));
  case DW_OP_deref_size:
    return load(run, operation->number);
  case DW_OP_dup:
    return peek(run, 0);
  case DW_OP_over:
    return peek(run, 1);
  case DW_OP_pick:
    return peek(run, operation->number);
  case DW_OP_plus_uconst:
    return pop(run) + operation->number;
  case DW_OP_neg:
    return -pop(run);
  case DW_OP_not:
    return ~pop(run);
  case DW_OP_abs:
    return (int64_t)peek(run, 0) < 0 ? -pop(run) : pop(run);
  default:
    return combine(run, code);
  }
}

// Moves the top operand below the next `depth`.
static void sink(evaluation *run, size_t depth) {
  uint64_t top = peek(run, 0);
  peek(run, depth);
  if (run->has_failed)
    return;
  uint64_t *lowest = &run->operands[run->count - 1 - depth];
  memmove(lowest + 1, lowest, depth * sizeof *lowest);
  *lowest = top;
}

// A jump counts bytes from its own end. One that meets no operation ends the expression.
static size_t jump_target(expression formula, const Dwarf_Op *jump) {
  enum { JUMP_SIZE = 3 };
  size_t index = 0;
  while (index < formula.count &&
         formula.operations[index].offset != jump->offset + JUMP_SIZE + jump->number)
    index++;
  return index;
}

bool expression_evaluate(expression formula, unwind_state *state, uint64_t frame_address,
                         uint64_t *result) {
  evaluation run = {state, frame_address, .count = 0};
  for (size_t next = 0, steps = 0; next < formula.count && !run.has_failed; steps++) {
    const Dwarf_Op *operation = &formula.operations[next++];
    uint8_t code = operation->atom;
    if (steps == MOST_STEPS || formula.count > MOST_STEPS)
      fault(&run);
    else if (code == DW_OP_skip || code == DW_OP_bra)
      next = code == DW_OP_skip || pop(&run) ? jump_target(formula, operation) : next;
    else if (code == DW_OP_swap || code == DW_OP_rot)
      sink(&run, code == DW_OP_swap ? 1 : 2);
    else if (code == DW_OP_drop)
      pop(&run);
    else if (code != DW_OP_nop)
      push(&run, value_of(&run, operation));
  }
  *result = pop(&run);
  return !run.has_failed;
}
