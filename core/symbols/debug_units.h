/* What the files behind debug_info.h share. */
#ifndef SYMBOLS_DEBUG_UNITS_H
#define SYMBOLS_DEBUG_UNITS_H

#include "base/arena.h"
#include "symbols/debug_info.h"
#include "symbols/line_table.h"

#include <elfutils/libdw.h>
#include <xhost/kit/strings.h>

typedef struct unit_scopes unit_scopes;

typedef struct debug_unit {
  Dwarf_Die die; /* of split DWARF, the skeleton */
  bool has_read_lines;
  line_table lines;
  Dwarf_Files *files;  /* NULL if they cannot be read */
  unit_scopes *scopes; /* NULL until they are needed */
} debug_unit;

struct debug_info {
  const elf_file *file;
  int descriptor;
  Elf *elf; /* a private map of the file, which may be changed */
  Dwarf *dwarf;
  unpacked_sections unpacked;
  arena kept;
  const char *fault; /* the first */
  XH_VECTOR(debug_unit) units;
  address_spans unit_spans;
  xh_strings paths;
  xh_map path_by_pointer;
  XH_VECTOR(xh_inline_frame) frames; /* of the stack that is being built */
  XH_VECTOR(xh_array) stacks;
  xh_map stack_by_end;
};

/* Warns of the first thing that cannot be read. */
XH_PRINTF(2, 3) void debug_report_fault(debug_info *debug, const char *format, ...);
/* Takes the result of a libdw function, reports it if it is below 0, and passes it on. */
ptrdiff_t debug_check(debug_info *debug, ptrdiff_t result);

/* Before libdw sees the sections: unpacks those that are needed, and hides the others. */
bool debug_prepare_sections(debug_info *debug, failure *error);
/* Adds a DIE's ranges, but for those of code that the linker dropped. False when memory runs out.
 */
bool debug_add_spans(debug_info *debug, Dwarf_Die *die, uint32_t index, address_spans *spans);
/* The DIE that has the unit's functions: for split DWARF, the one in its .dwo file. */
Dwarf_Die debug_full_unit(debug_info *debug, debug_unit *unit);
const line_table *debug_lines(debug_info *debug, debug_unit *unit);
/* The path of a file in the unit's line table, once that is read. Never NULL. */
const char *debug_file_path(debug_info *debug, debug_unit *unit, uint64_t file);
/* A file name from libdw, joined to the unit's folder and tidied. Never NULL. */
const char *debug_path(debug_info *debug, debug_unit *unit, const char *name);
void unit_scopes_destroy(unit_scopes *scopes);

#endif
