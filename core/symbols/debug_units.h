/* What the files behind debug_info.h share. */
#ifndef SYMBOLS_DEBUG_UNITS_H
#define SYMBOLS_DEBUG_UNITS_H

#include "symbols/debug_info.h"

#include <elfutils/libdw.h>
#include <xhost/kit/strings.h>

/* The addresses from `start` up to `end` belong to the item with this index. */
typedef struct address_span {
  uint64_t start;
  uint64_t end;
  uint32_t index;
} address_span;

typedef XH_VECTOR(address_span) address_spans;

typedef struct unit_scopes unit_scopes;

typedef struct debug_unit {
  Dwarf_Die die; /* of split DWARF, the skeleton */
  Dwarf_Lines *rows;
  size_t row_count;
  bool has_read_rows;
  unit_scopes *scopes; /* NULL until they are needed */
} debug_unit;

struct debug_info {
  const elf_file *file;
  int descriptor;
  Elf *elf; /* a private map of the file, which may be changed */
  XH_VECTOR(void *) unpacked_sections;
  Dwarf *dwarf;
  XH_VECTOR(debug_unit) units;
  address_spans unit_spans;
  xh_strings paths;
  xh_map path_by_pointer;
  XH_VECTOR(xh_inline_frame) frames;
  bool has_warned_of_split_unit;
};

/* Before libdw sees the sections. */
bool debug_unpack_zstd_sections(debug_info *debug, failure *error);
/* Before libdw reads the unit's rows: moves those of dropped functions far beyond all code. */
void debug_move_dropped_lines(debug_info *debug, debug_unit *unit);
/* Adds a DIE's ranges, but for those of code that the linker dropped. False when memory runs out.
 */
bool debug_add_spans(const debug_info *debug, Dwarf_Die *die, uint32_t index, address_spans *spans);
/* Orders address_span by start, and then by index. */
int debug_compare_spans(const void *left, const void *right);
/* The span that holds the address, or NULL. Lowers `*end` to where that answer may change. */
const address_span *debug_span_at(const address_spans *spans, uint64_t address, uint64_t *end);
/* The line table's row for an address, or NULL. Lowers `*end` likewise. */
Dwarf_Line *debug_row_at(debug_info *debug, debug_unit *unit, uint64_t address, uint64_t *end);
/* A file name from libdw, made absolute where the unit says how. Never NULL. */
const char *debug_path(debug_info *debug, debug_unit *unit, const char *name);
void unit_scopes_destroy(unit_scopes *scopes);

#endif
