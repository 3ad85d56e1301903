// A linker that drops a function leaves its rows in the line table, counted from address 0. libdw
// sorts all rows by address, so those of a long function would mix with the first real code.
#include "base/bytes.h"
#include "symbols/debug_units.h"

#include <dwarf.h>

enum { LONGEST_START = 24, OPCODE_SIZE = 3, FAR_ADDRESS_BYTE = 0xf0 };

typedef struct program {
  uint8_t *start;
  uint8_t *end;
} program;

static uint64_t load_length(const uint8_t *bytes, size_t size, bool is_big_endian) {
  return size == 8 ? load_u64(bytes, is_big_endian) : load_u32(bytes, is_big_endian);
}

// The opcodes behind the header of the table at `offset`. Empty if that is damaged.
static program program_at(const Elf_Data *section, uint64_t offset, bool is_big_endian) {
  if (!section->d_buf || offset > section->d_size || section->d_size - offset < LONGEST_START)
    return (program){0};
  uint8_t *at = (uint8_t *)section->d_buf + offset;
  size_t length_size = load_u32(at, is_big_endian) == DWARF3_LENGTH_64_BIT ? 8 : 4;
  at += length_size - 4;
  uint64_t length = load_length(at, length_size, is_big_endian);
  at += length_size;
  size_t room = section->d_size - (size_t)(at - (uint8_t *)section->d_buf);
  size_t skipped = load_u16(at, is_big_endian) >= 5 ? 4 : 2;
  uint64_t header_length = load_length(at + skipped, length_size, is_big_endian);
  skipped += length_size;
  if (length > room || length < skipped || header_length > length - skipped)
    return (program){0};
  return (program){at + skipped + header_length, at + length};
}

static const Elf_Data *line_section(const debug_info *debug) {
  Elf_Scn *section = elf_file_section(debug->file, ".debug_line", NULL);
  if (!section)
    section = elf_file_section(debug->file, ".zdebug_line", NULL);
  return section ? elf_getdata(elf_getscn(debug->elf, elf_ndxscn(section)), NULL) : NULL;
}

void debug_move_dropped_lines(debug_info *debug, debug_unit *unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word offset;
  Dwarf_Die die;
  uint8_t address_size;
  const Elf_Data *section = line_section(debug);
  if (!section || elf_file_code_at(debug->file, 0) ||
      dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &offset) != 0 ||
      !dwarf_diecu(&unit->die, &die, &address_size, NULL) || address_size > sizeof(uint64_t))
    return;
  program rest = program_at(section, offset, debug->file->header.e_ident[EI_DATA] == ELFDATA2MSB);
  // So many zeros in a row can only be this operand.
  const uint8_t set_to_zero[OPCODE_SIZE + sizeof(uint64_t)] = {0, (uint8_t)(1 + address_size),
                                                               DW_LNE_set_address};
  while (rest.start && (rest.start = memmem(rest.start, (size_t)(rest.end - rest.start),
                                            set_to_zero, OPCODE_SIZE + (size_t)address_size))) {
    rest.start += OPCODE_SIZE;
    memset(rest.start, FAR_ADDRESS_BYTE, address_size);
  }
}
