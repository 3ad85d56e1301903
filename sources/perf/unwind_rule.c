#include "perf/unwind_rule.h"

#include <dwarf.h>

const unwind_rule *rule_of_kind(rule_kind kind) {
  static const unwind_rule outermost = {.kind = RULE_OUTERMOST},
                           ends_at_zero = {.kind = RULE_ENDS_AT_ZERO},
                           no_table = {.kind = RULE_NO_TABLE}, no_file = {.kind = RULE_NO_FILE};
  static const unwind_rule *const rules[] = {[RULE_OUTERMOST] = &outermost,
                                             [RULE_ENDS_AT_ZERO] = &ends_at_zero,
                                             [RULE_NO_TABLE] = &no_table,
                                             [RULE_NO_FILE] = &no_file};
  return rules[kind];
}

const unwind_rule *rule_create(rule_store *store, const unwind_rule *head,
                               const saved_register *saved) {
  enum { HEAD_SIZE = offsetof(unwind_rule, saved) };
  uint8_t bytes[HEAD_SIZE + REGISTER_LIMIT * sizeof *saved];
  size_t size = HEAD_SIZE + head->saved_count * sizeof *saved;
  memcpy(bytes, head, HEAD_SIZE);
  memcpy(bytes + HEAD_SIZE, saved, size - HEAD_SIZE);
  uint32_t number = xh_strings_number(&store->known, bytes, size);
  if (number == XH_NONE || !XH_EXTEND(store->by_number, (size_t)number + 1))
    return NULL;
  const unwind_rule **rule = &store->by_number.items[number];
  return *rule ? *rule : (*rule = arena_copy(&store->memory, bytes, size));
}

void rule_store_deinit(rule_store *store) {
  arena_deinit(&store->memory);
  xh_strings_deinit(&store->known);
  free(store->by_number.items);
}

typedef struct rule_draft {
  rule_store *store;
  const architecture *machine;
  unwind_rule *head;
  saved_register saved[REGISTER_LIMIT];
  expression frame_address;
  computed_register computed[REGISTER_LIMIT];
  size_t computed_count;
  bool lacks_memory;
} rule_draft;

static bool is_small(Dwarf_Word offset) { return (int64_t)offset == (int32_t)offset; }

// libdw puts short expressions into memory of the frame or of its caller. Long ones stay put.
static expression keep(rule_draft *draft, const Dwarf_Op *operations, size_t count) {
  enum { LONGEST_FLEETING = 3 };
  if (count <= LONGEST_FLEETING)
    operations = arena_copy(&draft->store->memory, operations, count * sizeof *operations);
  draft->lacks_memory |= !operations;
  return (expression){operations, count};
}

static bool read_frame_address(rule_draft *draft, Dwarf_Frame *frame) {
  Dwarf_Op *operations;
  size_t count;
  if (dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
    return false;
  if (count == 1 && operations->atom == DW_OP_bregx && operations->number < REGISTER_LIMIT &&
      is_small(operations->number2)) {
    draft->head->frame_base = (uint16_t)operations->number;
    draft->head->frame_offset = (int32_t)operations->number2;
  } else {
    draft->frame_address = keep(draft, operations, count);
  }
  return true;
}

// Whether it is the frame's address plus a constant.
static bool is_offset(const Dwarf_Op *operations, size_t count, int32_t *offset) {
  if (operations->atom != DW_OP_call_frame_cfa || count > 2 ||
      (count == 2 && (operations[1].atom != DW_OP_plus_uconst || !is_small(operations[1].number))))
    return false;
  *offset = count == 2 ? (int32_t)operations[1].number : 0;
  return true;
}

static void add_register(rule_draft *draft, uint8_t number, const Dwarf_Op *operations,
                         size_t count) {
  bool is_value = count > 1 && operations[count - 1].atom == DW_OP_stack_value;
  count -= is_value;
  int32_t offset;
  bool is_plain = is_offset(operations, count, &offset);
  if (is_plain && !is_value)
    draft->saved[draft->head->saved_count++] = (saved_register){offset, number};
  else if (!is_plain || offset || number != draft->machine->stack_pointer)
    draft->computed[draft->computed_count++] = (computed_register){
        keep(draft, operations, count), number, !is_value && operations->atom != DW_OP_regx};
}

// libdw calls a register undefined if the table is silent on it and its own list of those that
// calls preserve lacks it, as it does rbx. So only an undefined return address counts.
static rule_kind read_registers(rule_draft *draft, Dwarf_Frame *frame) {
  for (uint8_t number = 0; number <= draft->machine->program_counter; number++) {
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
      return RULE_NO_TABLE;
    if (count)
      add_register(draft, number, operations, count);
    else if (number == draft->head->return_register && operations)
      return RULE_OUTERMOST;
    else if (number == draft->head->return_register)
      draft->head->keeps_return_register = true;
  }
  return RULE_KNOWN;
}

static bool add_formulas(rule_draft *draft) {
  size_t size = draft->computed_count * sizeof *draft->computed;
  rule_formulas *formulas = arena_take(&draft->store->memory, sizeof *formulas + size);
  if (!formulas)
    return false;
  *formulas = (rule_formulas){draft->frame_address, draft->computed_count};
  memcpy(formulas->registers, draft->computed, size);
  draft->head->formulas = formulas;
  return true;
}

const unwind_rule *rule_of_frame(rule_store *store, const architecture *machine,
                                 Dwarf_Frame *frame) {
  unwind_rule head = {.kind = RULE_KNOWN};
  int return_register = dwarf_frame_info(frame, NULL, NULL, &head.is_signal);
  if (return_register < 0 || return_register > machine->program_counter)
    return rule_of_kind(RULE_NO_TABLE);
  head.return_register = (uint8_t)return_register;
  rule_draft draft = {.store = store, .machine = machine, .head = &head};
  rule_kind kind = read_registers(&draft, frame);
  if (kind == RULE_KNOWN && !read_frame_address(&draft, frame))
    kind = RULE_NO_TABLE;
  if (kind != RULE_KNOWN)
    return rule_of_kind(kind);
  bool needs_formulas = draft.frame_address.count || draft.computed_count;
  if (draft.lacks_memory || (needs_formulas && !add_formulas(&draft)))
    return NULL;
  return rule_create(store, &head, draft.saved);
}
