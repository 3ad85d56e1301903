#include "symbols/line_table.h"

#include "base/bytes.h"

#include <dwarf.h>
#include <xhost/kit/units.h>

enum { LONGEST_START = 24, PARAMETER_BYTES = 6, LAST_OPCODE = 255 };

static uint64_t load_number(const uint8_t *bytes, size_t size, bool is_big_endian) {
  return size == 8   ? load_u64(bytes, is_big_endian)
         : size == 4 ? load_u32(bytes, is_big_endian)
                     : load_u16(bytes, is_big_endian);
}

bool line_program_find(const Elf_Data *section, uint64_t offset, bool is_big_endian,
                       line_program *program, failure *error) {
  if (!section || !section->d_buf || offset > section->d_size ||
      section->d_size - offset < LONGEST_START)
    return fail(error, "it lies outside .debug_line");
  uint8_t *start = (uint8_t *)section->d_buf + offset;
  size_t size = load_u32(start, is_big_endian) == DWARF3_LENGTH_64_BIT ? 8 : 4;
  uint8_t *field = start + size - 4, *body = field + size;
  uint64_t length = load_number(field, size, is_big_endian);
  uint16_t version = load_u16(body, is_big_endian);
  if (version < 2 || version > 5)
    return fail(error, "it has the unknown version %u", version);
  size_t skipped = version >= 5 ? 4 : 2;
  uint64_t header_length = load_number(body + skipped, size, is_big_endian);
  skipped += size;
  if (length > section->d_size - offset - (size_t)(body - start) || length < skipped ||
      header_length > length - skipped || header_length < PARAMETER_BYTES)
    return fail(error, "its header is damaged");
  *program = (line_program){
      field, size, version, body + skipped, body + skipped + header_length, body + length};
  return true;
}

// The state machine of the DWARF standard, section 6.2.
typedef struct line_machine {
  line_table *table;
  const elf_file *file;
  const uint8_t *next;
  const uint8_t *end;
  bool is_damaged;
  bool is_big_endian;
  uint8_t instruction_size;
  int8_t line_base;
  uint8_t line_range;
  uint8_t opcode_base;
  const uint8_t *operand_counts; // from opcode 1 on
  line_row row;
  size_t first_row; // of the open sequence
} line_machine;

static const uint8_t *take_bytes(line_machine *machine, uint64_t size) {
  const uint8_t *bytes = machine->next;
  bool fits = size <= (size_t)(machine->end - bytes);
  machine->is_damaged |= !fits;
  machine->next = fits ? bytes + size : machine->end;
  return fits ? bytes : NULL;
}

static inline uint64_t take_leb128(line_machine *machine, bool is_signed) {
  uint64_t number = 0;
  for (unsigned shift = 0; machine->next < machine->end;) {
    uint8_t byte = *machine->next++;
    if (shift < 64) {
      number |= (uint64_t)(byte & 0x7f) << shift;
      shift += 7;
    }
    if (!(byte & 0x80))
      return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
  }
  machine->is_damaged = true;
  return 0;
}

// A linker that drops a function leaves its rows, counted from address 0 or -1.
static bool close_sequence(line_machine *machine, uint64_t end) {
  line_table *table = machine->table;
  line_sequence added = {machine->first_row, table->rows.count - machine->first_row};
  uint64_t start = added.count ? table->rows.items[added.first].address : end;
  if (start >= end || !elf_file_code_at(machine->file, start)) {
    table->rows.count = added.first;
    return true;
  }
  machine->first_row = table->rows.count;
  uint32_t index = (uint32_t)table->sequences.count;
  return XH_PUSH(table->sequences, added) &&
         XH_PUSH(table->spans, (address_span){start, end, index});
}

static inline bool add_row(line_machine *machine) {
  line_table *table = machine->table;
  line_row row = machine->row;
  machine->row.discriminator = 0;
  if (table->rows.count > machine->first_row) {
    const line_row *last = &table->rows.items[table->rows.count - 1];
    if (last->address == row.address && (row.line || !last->line))
      table->rows.count--;
    else if (last->address > row.address && !close_sequence(machine, last->address))
      return false;
  }
  return XH_PUSH(table->rows, row);
}

static bool run_extended(line_machine *machine) {
  uint64_t size = take_leb128(machine, false);
  const uint8_t *bytes = take_bytes(machine, size);
  if (!bytes || !size)
    return true;
  if (*bytes == DW_LNE_end_sequence) {
    uint64_t end = machine->row.address;
    machine->row = (line_row){.line = 1, .file = 1};
    return close_sequence(machine, end);
  }
  if (*bytes == DW_LNE_set_address && (size == 3 || size == 5 || size == 9)) {
    machine->row.address = load_number(bytes + 1, (size_t)size - 1, machine->is_big_endian);
  } else if (*bytes == DW_LNE_set_discriminator) {
    machine->next = bytes + 1;
    machine->row.discriminator = (uint32_t)take_leb128(machine, false);
    machine->next = bytes + size;
  }
  return true;
}

static void advance(line_machine *machine, uint64_t instructions) {
  machine->row.address += instructions * machine->instruction_size;
}

static void run_standard(line_machine *machine, uint8_t opcode) {
  const uint8_t *bytes;
  switch (opcode) {
  case DW_LNS_advance_pc:
    advance(machine, take_leb128(machine, false));
    break;
  case DW_LNS_advance_line:
    machine->row.line += (uint32_t)take_leb128(machine, true);
    break;
  case DW_LNS_set_file:
    machine->row.file = (uint32_t)take_leb128(machine, false);
    break;
  case DW_LNS_set_column:
    machine->row.column = (uint32_t)take_leb128(machine, false);
    break;
  case DW_LNS_const_add_pc:
    advance(machine, (unsigned)(LAST_OPCODE - machine->opcode_base) / machine->line_range);
    break;
  case DW_LNS_fixed_advance_pc:
    if ((bytes = take_bytes(machine, 2)))
      machine->row.address += load_u16(bytes, machine->is_big_endian);
    break;
  default:
    for (unsigned i = 0; i < machine->operand_counts[opcode - 1]; i++)
      take_leb128(machine, false);
  }
}

// False when memory runs out.
static bool run(line_machine *machine) {
  bool has_memory = true;
  while (has_memory && machine->next < machine->end && !machine->is_damaged) {
    uint8_t opcode = *machine->next++;
    if (opcode >= machine->opcode_base) {
      unsigned step = opcode - machine->opcode_base;
      advance(machine, step / machine->line_range);
      machine->row.line += (uint32_t)(machine->line_base + (int)(step % machine->line_range));
      has_memory = add_row(machine);
    } else if (opcode == DW_LNS_copy) {
      has_memory = add_row(machine);
    } else if (opcode) {
      run_standard(machine, opcode);
    } else {
      has_memory = run_extended(machine);
    }
  }
  return has_memory;
}

bool line_table_read(line_table *table, const line_program *program, const elf_file *file,
                     failure *error) {
  const uint8_t *base = program->parameters + (program->version >= 4 ? 3 : 2);
  line_machine machine = {.table = table,
                          .file = file,
                          .next = program->opcodes,
                          .end = program->end,
                          .is_big_endian = elf_file_is_big_endian(file),
                          .instruction_size = program->parameters[0],
                          .line_base = (int8_t)base[0],
                          .line_range = base[1],
                          .opcode_base = base[2],
                          .operand_counts = base + 3,
                          .row = {.line = 1, .file = 1}};
  if (!machine.line_range || !machine.opcode_base ||
      machine.opcode_base - 1 > program->opcodes - machine.operand_counts)
    return fail(error, "its header is damaged");
  bool has_memory = run(&machine);
  address_spans_remove_overlaps(&table->spans);
  if (!has_memory)
    return fail_memory(error);
  return !(machine.is_damaged || table->rows.count > machine.first_row) ||
         fail(error, "it is damaged or cut short");
}

void line_table_deinit(line_table *table) {
  free(table->rows.items);
  free(table->sequences.items);
  free(table->spans.items);
}

typedef struct row_place {
  const line_row *first; // of its sequence
  const line_row *row;   // NULL if no sequence holds the address
  const line_row *end;
} row_place;

static row_place find_row(const line_table *table, uint64_t address, uint64_t *end) {
  const address_span *span = address_span_at(&table->spans, address, end);
  if (!span)
    return (row_place){0};
  line_sequence sequence = table->sequences.items[span->index];
  const line_row *rows = table->rows.items + sequence.first;
  size_t low = 1, high = sequence.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (rows[middle].address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return (row_place){rows, rows + low - 1, rows + sequence.count};
}

const line_row *line_table_at(const line_table *table, uint64_t address, uint64_t *end) {
  row_place place = find_row(table, address, end);
  if (place.row && place.row + 1 < place.end)
    *end = xh_least(*end, place.row[1].address);
  return place.row;
}

// The entry sled of optimised code has line 0. The row that it hides, or the next, stands in.
const line_row *line_table_first_line(const line_table *table, uint64_t start, uint64_t end) {
  row_place place = find_row(table, start, &end);
  const line_row *row = place.row;
  if (!row || row->line)
    return row;
  if (row > place.first && row[-1].address == start)
    return row - 1;
  while (++row < place.end && row->address < end)
    if (row->line)
      return row;
  return NULL;
}
