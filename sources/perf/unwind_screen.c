#include "perf/unwind_screen.h"

#include "perf/layout.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { HIGHEST_REGISTER = 255, INVALID_INSTRUCTION = DW_CFA_high_user, OPERAND_IN_CODE = 0x3f };

// r: a register that gets a rule. n: a number in LEB128. b: a block. p: a pointer. A digit: bytes.
static const char *const operands[OPERAND_IN_CODE + 1] = {[DW_CFA_set_loc] = "p",
                                                          [DW_CFA_advance_loc1] = "1",
                                                          [DW_CFA_advance_loc2] = "2",
                                                          [DW_CFA_advance_loc4] = "4",
                                                          [DW_CFA_offset_extended] = "rn",
                                                          [DW_CFA_restore_extended] = "r",
                                                          [DW_CFA_undefined] = "r",
                                                          [DW_CFA_same_value] = "r",
                                                          [DW_CFA_register] = "rn",
                                                          [DW_CFA_def_cfa] = "nn",
                                                          [DW_CFA_def_cfa_register] = "n",
                                                          [DW_CFA_def_cfa_offset] = "n",
                                                          [DW_CFA_def_cfa_expression] = "b",
                                                          [DW_CFA_expression] = "rb",
                                                          [DW_CFA_offset_extended_sf] = "rn",
                                                          [DW_CFA_def_cfa_sf] = "nn",
                                                          [DW_CFA_def_cfa_offset_sf] = "n",
                                                          [DW_CFA_val_offset] = "rn",
                                                          [DW_CFA_val_offset_sf] = "rn",
                                                          [DW_CFA_val_expression] = "rb",
                                                          [DW_CFA_MIPS_advance_loc8] = "8",
                                                          [DW_CFA_GNU_args_size] = "n",
                                                          [DW_CFA_GNU_negative_offset_extended] =
                                                              "rn"};

static uint8_t take_u8(cursor *from) {
  const uint8_t *byte = take_bytes(from, 1);
  return byte ? *byte : 0;
}

static uint64_t take_number(cursor *from) {
  uint64_t number = 0;
  for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += shift < 63 ? 7 : 0)
    number |= (uint64_t)((byte = take_u8(from)) & 0x7f) << shift;
  return number;
}

static void skip_pointer(cursor *from, uint8_t encoding) {
  static const uint8_t sizes[8] = {
      [DW_EH_PE_absptr] = 8, [DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8};
  if (encoding % 8 == DW_EH_PE_uleb128)
    take_number(from);
  else
    take_bytes(from, sizes[encoding % 8]);
}

// False if it is a register of no machine.
static bool skip_operand(cursor *from, char kind, uint8_t encoding) {
  if (kind == 'r' || kind == 'n')
    return take_number(from) <= HIGHEST_REGISTER || kind == 'n';
  if (kind == 'p')
    skip_pointer(from, encoding);
  else
    take_bytes(from, kind == 'b' ? take_number(from) : (uint64_t)(kind - '0'));
  return true;
}

static void screen_instructions(cursor from, uint8_t encoding) {
  while (from.left) {
    uint8_t *instruction = (uint8_t *)from.next, code = take_u8(&from);
    const char *kinds = code <= OPERAND_IN_CODE                      ? operands[code]
                        : (code & ~OPERAND_IN_CODE) == DW_CFA_offset ? "n"
                                                                     : NULL;
    for (; kinds && *kinds; kinds++)
      if (!skip_operand(&from, *kinds, encoding)) {
        *instruction = INVALID_INSTRUCTION;
        return;
      }
  }
}

// Of the pointers in the entries that share this one.
static uint8_t pointer_encoding(const Dwarf_CIE *common) {
  cursor data = {common->augmentation_data,
                 common->augmentation_data ? common->augmentation_data_size : 0, false, false};
  uint8_t encoding = DW_EH_PE_absptr;
  for (const char *letter = common->augmentation; *letter; letter++)
    if (*letter == 'R')
      encoding = take_u8(&data);
    else if (*letter == 'P')
      skip_pointer(&data, take_u8(&data));
    else if (*letter == 'L')
      take_u8(&data);
  return encoding;
}

static cursor between(const uint8_t *start, const uint8_t *end) {
  return (cursor){start, end > start ? (size_t)(end - start) : 0, false, false};
}

static void screen_function(const Dwarf_FDE *function, const Dwarf_CIE *common) {
  uint8_t encoding = pointer_encoding(common);
  cursor from = between(function->start, function->end);
  skip_pointer(&from, encoding); // its address
  skip_pointer(&from, encoding); // its size
  take_bytes(&from, common->augmentation[0] == 'z' ? take_number(&from)
                                                   : common->fde_augmentation_data_size);
  screen_instructions(from, encoding);
}

void screen_unwind_table(Elf *elf, Elf_Data *table, bool is_eh_frame) {
  const unsigned char *identity = (const unsigned char *)elf_getident(elf, NULL);
  if (!identity || !table || !table->d_buf)
    return;
  Dwarf_CFI_Entry entry, common;
  for (Dwarf_Off offset = 0, next = 0, ignored;; offset = next) {
    int status = dwarf_next_cfi(identity, table, is_eh_frame, offset, &next, &entry);
    if (status > 0 || next <= offset || next > table->d_size)
      return;
    if (status < 0)
      continue;
    if (dwarf_cfi_cie_p(&entry))
      screen_instructions(
          between(entry.cie.initial_instructions, entry.cie.initial_instructions_end),
          pointer_encoding(&entry.cie));
    else if (dwarf_next_cfi(identity, table, is_eh_frame, entry.fde.CIE_pointer, &ignored,
                            &common) == 0 &&
             dwarf_cfi_cie_p(&common))
      screen_function(&entry.fde, &common.cie);
  }
}
