/* Lists of symbols that are no ELF files. Each reader completes the index. It may cut its text up,
 * which must outlive the index. */
#ifndef SYMBOLS_LISTINGS_H
#define SYMBOLS_LISTINGS_H

#include "symbols/file_text.h"
#include "symbols/symbol_index.h"

/* Symbols that follow each other in a listing and belong to one module of the kernel. */
typedef struct listing_part {
  const char *name;
  size_t first;
  size_t count;
} listing_part;

typedef XH_VECTOR(listing_part) listing_parts;

/* The output of nm, or /proc/kallsyms. */
bool nm_listing_read(symbol_index *index, listing_parts *parts, char *text, failure *error);
/* Whether every whole line of the text has the address 0, as /proc/kallsyms shows most users. */
bool nm_listing_hides_addresses(char *text);

/* perf-PID.map, and jit-PID.dump. */
bool is_perf_map(char *text);
bool is_jit_dump(const file_text *text);
/* Reads either. What is damaged is passed over with a warning that names `path`. */
bool jit_listing_read(symbol_index *index, file_text *text, const char *path, failure *error);

#endif
