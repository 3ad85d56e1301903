/* The rows of one unit's DWARF line table. libdw 0.188 refuses a whole table for one discriminator
 * of 2^24 or more, mixes the rows of dropped functions with real ones, and keeps some 100 bytes for
 * each row, so it is left only the file names. A zeroed table is empty. */
#ifndef SYMBOLS_LINE_TABLE_H
#define SYMBOLS_LINE_TABLE_H

#include "symbols/address_spans.h"
#include "symbols/elf_file.h"

typedef struct line_row {
  uint64_t address;
  uint32_t line;
  uint32_t discriminator;
  uint32_t file;
  uint32_t column;
} line_row;

/* Rows at rising addresses. Of those at one address only the last is kept, and if that has line 0
 * also the one that it hides. */
typedef struct line_sequence {
  size_t first;
  size_t count;
} line_sequence;

typedef struct line_table {
  XH_VECTOR(line_row) rows;
  XH_VECTOR(line_sequence) sequences;
  address_spans spans; /* of the sequences, without overlaps */
} line_table;

/* Where a table lies in its section. */
typedef struct line_program {
  uint8_t *length_field; /* which counts the bytes from behind it up to `end` */
  size_t length_size;
  uint16_t version;
  const uint8_t *parameters;
  const uint8_t *opcodes;
  const uint8_t *end;
} line_program;

bool line_program_find(const Elf_Data *section, uint64_t offset, bool is_big_endian,
                       line_program *program, failure *error);
/* Keeps the sequences in the file's code. After a failure, those before the damage are usable. */
bool line_table_read(line_table *table, const line_program *program, const elf_file *file,
                     failure *error);
void line_table_deinit(line_table *table);

/* The row that holds for an address, or NULL. Lowers `*end` to where that answer may change. */
const line_row *line_table_at(const line_table *table, uint64_t address, uint64_t *end);
/* The row with the first real line of the code from `start` up to `end`, or NULL. */
const line_row *line_table_first_line(const line_table *table, uint64_t start, uint64_t end);

#endif
