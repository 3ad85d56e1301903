/* libdw makes room for every register up to the highest that a table mentions, which in a damaged
 * one takes gigabytes at each look-up. So such instructions are made invalid beforehand, and libdw
 * then refuses just the addresses that depend on them. */
#ifndef PERF_UNWIND_SCREEN_H
#define PERF_UNWIND_SCREEN_H

#include <libelf.h>
#include <stdbool.h>

/* `table` is .eh_frame or .debug_frame, in memory that may be written. It may be NULL. */
void screen_unwind_table(Elf *elf, Elf_Data *table, bool is_eh_frame);

#endif
