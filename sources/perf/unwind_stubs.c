#include "perf/unwind_stubs.h"

enum { ENTRY_CODE_SIZE = 64, X86_ENTRY_SIZE = 16, AARCH64_LINK_REGISTER = 30 };

void stub_places_init(stub_places *places, Elf *elf) {
  GElf_Ehdr file;
  *places = (stub_places){elf, .entry_point = gelf_getehdr(elf, &file) ? file.e_entry : 0};
  size_t names, capacity = sizeof places->tables / sizeof *places->tables;
  if (elf_getshdrstrndx(elf, &names) != 0)
    return;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    places->is_go |= name && strstr(name, ".gopclntab");
    if (name && (strncmp(name, ".plt", 4) == 0 || strcmp(name, ".iplt") == 0) &&
        places->table_count < capacity)
      places->tables[places->table_count++] =
          (struct procedure_table){header.sh_addr, header.sh_size, strcmp(name, ".plt") == 0};
  }
}

static bool has_code(Elf *elf, uint64_t address, const uint8_t *code, size_t size) {
  size_t file_size, count;
  const char *bytes = elf_rawfile(elf, &file_size);
  if (!bytes || elf_getphdrnum(elf, &count) != 0)
    return false;
  GElf_Phdr segment;
  for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++) {
    uint64_t depth = address - segment.p_vaddr, offset = segment.p_offset + depth;
    if (segment.p_type == PT_LOAD && depth < segment.p_filesz)
      return offset < file_size && file_size - offset >= size &&
             memcmp(bytes + offset, code, size) == 0;
  }
  return false;
}

// An entry pushes its number before it jumps to the first one, which pushes one word more.
static int32_t pushed_in_x86_table(Elf *elf, uint64_t address, uint64_t depth) {
  static const uint8_t branch_target[] = {0xf3, 0x0f, 0x1e, 0xfa};
  enum { HEAD_PUSH_END = 6, PUSH_END = 11, PUSH_END_AFTER_TARGET = 9 };
  uint64_t within = depth % X86_ENTRY_SIZE;
  if (depth < X86_ENTRY_SIZE)
    return within < HEAD_PUSH_END ? 8 : 16;
  bool has_target = has_code(elf, address - within, branch_target, sizeof branch_target);
  return within < (has_target ? PUSH_END_AFTER_TARGET : PUSH_END) ? 0 : 8;
}

// Only the first entry pushes, right after its landing pad if it has one.
static int32_t pushed_in_aarch64_table(Elf *elf, uint64_t address, uint64_t depth) {
  static const uint8_t push_pair[] = {0xf0, 0x7b, 0xbf, 0xa9}; // stp x16, x30, [sp, #-16]!
  enum { HEAD_SIZE = 32, INSTRUCTION_SIZE = 4 };
  for (uint64_t at = 0; depth < HEAD_SIZE && at + INSTRUCTION_SIZE <= depth; at += INSTRUCTION_SIZE)
    if (has_code(elf, address - depth + at, push_pair, sizeof push_pair))
      return 16;
  return 0;
}

static const unwind_rule *rule_in_table(rule_store *store, const architecture *machine, Elf *elf,
                                        const struct procedure_table *table, uint64_t address) {
  uint64_t depth = address - table->address;
  unwind_rule head = {.frame_base = machine->stack_pointer};
  saved_register return_address = {-8, machine->program_counter};
  if (machine->elf_machine == EM_AARCH64) {
    head.frame_offset = pushed_in_aarch64_table(elf, address, depth);
    head.return_register = AARCH64_LINK_REGISTER;
    head.keeps_return_register = true;
  } else {
    head.frame_offset = 8 + (table->binds_lazily ? pushed_in_x86_table(elf, address, depth) : 0);
    head.return_register = machine->program_counter;
    head.saved_count = 1;
  }
  return rule_create(store, &head, &return_address);
}

// A handler's return address is looked up one byte early.
static bool is_aarch64_signal_return(Elf *elf, uint64_t address) {
  static const uint8_t code[] = {0x68, 0x11, 0x80, 0xd2,  // mov x8, #139
                                 0x01, 0x00, 0x00, 0xd4}; // svc #0
  return has_code(elf, address + address % 2, code, sizeof code) ||
         has_code(elf, address - 4, code, sizeof code);
}

// The kernel left a siginfo_t and a ucontext_t on the stack, with the registers in DWARF's order.
static const unwind_rule *aarch64_signal_rule(rule_store *store, const architecture *machine) {
  enum { REGISTERS_OFFSET = 312 };
  unwind_rule head = {.frame_base = machine->stack_pointer,
                      .return_register = machine->program_counter,
                      .is_signal = true};
  saved_register saved[REGISTER_LIMIT];
  for (uint8_t number = 0; number <= machine->program_counter; number++)
    saved[head.saved_count++] = (saved_register){REGISTERS_OFFSET + 8 * number, number};
  return rule_create(store, &head, saved);
}

const unwind_rule *rule_of_stub(rule_store *store, const architecture *machine,
                                const stub_places *places, uint64_t address) {
  for (size_t i = 0; i < places->table_count; i++)
    if (address - places->tables[i].address < places->tables[i].size)
      return rule_in_table(store, machine, places->elf, &places->tables[i], address);
  if (machine->elf_machine == EM_AARCH64 && is_aarch64_signal_return(places->elf, address))
    return aarch64_signal_rule(store, machine);
  bool is_entry = places->entry_point && address - places->entry_point < ENTRY_CODE_SIZE;
  return rule_of_kind(is_entry || places->is_go ? RULE_ENDS_AT_ZERO : RULE_NO_TABLE);
}
