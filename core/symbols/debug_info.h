/* The DWARF of one module: source lines and inline stacks. A compile unit is read when an address
 * in it is first asked for. Not for two threads at once. */
#ifndef SYMBOLS_DEBUG_INFO_H
#define SYMBOLS_DEBUG_INFO_H

#include "symbols/elf_file.h"

typedef struct debug_info debug_info;

/* NULL if the file has none. What cannot be read, now or later, is warned of once. */
debug_info *debug_info_open(const elf_file *file);
void debug_info_close(debug_info *debug);

/* The line of the function that occupies the addresses from `start` up to `end`. */
bool debug_info_function_line(debug_info *debug, uint64_t start, uint64_t end,
                              xh_source_line *line);
/* As xh_symbols_service.why_no_lines. */
const char *debug_info_fault(const debug_info *debug);
/* As xh_symbols_service.inline_stack, but the array lasts until the debug data is closed. */
xh_array debug_info_inline_stack(debug_info *debug, uint64_t address, uint64_t *end);

#endif
