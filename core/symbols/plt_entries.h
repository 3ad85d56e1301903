/* Names for the stubs through which a binary calls into other files, as "malloc@plt". */
#ifndef SYMBOLS_PLT_ENTRIES_H
#define SYMBOLS_PLT_ENTRIES_H

#include "base/arena.h"
#include "symbols/symbol_index.h"

bool is_plt_section(const xh_extent *section);
/* Fills and completes `entries`, for x86-64 and AArch64. `functions` are the file's own. False when
 * memory runs out. */
bool plt_entries_read(symbol_index *entries, arena *names, const elf_file *file,
                      const symbol_index *functions);

#endif
