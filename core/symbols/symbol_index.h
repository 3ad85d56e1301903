/* The function symbols of one module, by address and by name. A zeroed index is empty. */
#ifndef SYMBOLS_SYMBOL_INDEX_H
#define SYMBOLS_SYMBOL_INDEX_H

#include "symbols/elf_file.h"

#include <xhost/kit/map.h>

typedef struct code_symbol {
  xh_extent extent; /* its name belongs to the module */
  uint64_t end;     /* of the addresses that it covers; without a size, as far as it may reach */
  uint32_t rank;    /* its place in the file */
  uint32_t ordinal; /* among the symbols of this name, by address */
} code_symbol;

typedef struct symbol_index {
  XH_VECTOR(code_symbol) all;              /* by address, then name */
  XH_VECTOR(const code_symbol *) covering; /* the one that names each function, by address */
  xh_map last_by_name;
} symbol_index;

/* `limit` bounds a symbol without a size. Each of these is false when memory runs out. */
bool symbol_index_add(symbol_index *index, const char *name, uint64_t address, uint64_t size,
                      uint64_t limit);
bool symbol_index_add_elf(symbol_index *index, const elf_symbols *table);
/* Once, after the last symbol is added and before any look-up. */
bool symbol_index_complete(symbol_index *index);
void symbol_index_deinit(symbol_index *index);

/* NULL if no symbol covers the address. */
const code_symbol *symbol_index_at(const symbol_index *index, uint64_t address);
/* NULL unless a symbol of this name begins at the address. */
const code_symbol *symbol_index_exact(const symbol_index *index, const char *name,
                                      uint64_t address);
/* Of the symbols with this name, the one with the highest address. NULL if there is none. */
const code_symbol *symbol_index_last_named(const symbol_index *index, const char *name);

/* Adds the functions in the output of nm. `text` is cut up, and must outlive the index. */
bool nm_listing_read(symbol_index *index, char *text, failure *error);

#endif
