/* The function symbols of one module, by address and by name. A zeroed index is empty. */
#ifndef SYMBOLS_SYMBOL_INDEX_H
#define SYMBOLS_SYMBOL_INDEX_H

#include "symbols/elf_file.h"

typedef struct code_symbol {
  const char *name; /* it belongs to whoever added the symbol */
  uint64_t address;
  uint64_t end;     /* of the addresses that it covers; without a size, as far as it may reach */
  uint32_t ordinal; /* among the symbols of this name, by address */
  bool has_size;
  bool is_contested; /* other code lay here at another time */
} code_symbol;

typedef XH_VECTOR(uint32_t) symbol_places;

typedef struct symbol_index {
  XH_VECTOR(code_symbol) all; /* as they were added */
  symbol_places by_address;   /* places in `all`; aliases keep their order */
  symbol_places covering;     /* of those, the one that names each function */
  XH_VECTOR(uint64_t)
  milestones;            /* the addresses of every few of those, close together for searching */
  bool has_no_namesakes; /* whoever adds the symbols may know, which saves reading each name */
} symbol_index;

static inline uint64_t code_size_of(const code_symbol *symbol) {
  return symbol->has_size ? symbol->end - symbol->address : 0;
}

static inline const code_symbol *covering_symbol(const symbol_index *index, size_t rank) {
  return &index->all.items[index->covering.items[rank]];
}

/* `limit` bounds a symbol without a size. Each of these is false when memory runs out. */
bool symbol_index_add(symbol_index *index, const char *name, uint64_t address, uint64_t size,
                      uint64_t limit);
bool symbol_index_reserve(symbol_index *index, size_t more);
bool symbol_index_add_elf(symbol_index *index, const elf_symbols *table);
/* Once, after the last symbol is added and before any look-up. */
bool symbol_index_complete(symbol_index *index);
/* Likewise, for code that was made at run time: a symbol hides the earlier ones that it overlaps,
 * and those of one name are one function. */
bool symbol_index_complete_layers(symbol_index *index);
void symbol_index_deinit(symbol_index *index);

/* NULL if no symbol covers the address. */
const code_symbol *symbol_index_at(const symbol_index *index, uint64_t address);
/* NULL unless a symbol of this name begins at the address. */
const code_symbol *symbol_index_exact(const symbol_index *index, const char *name,
                                      uint64_t address);

/* For look-ups by name. A zeroed one is empty. */
typedef struct symbol_names {
  uint32_t *slots;
  uint32_t mask;
} symbol_names;

/* Sets the ordinals of a sorted index. */
bool symbol_names_number(symbol_index *index);
bool symbol_names_build(symbol_names *names, const symbol_index *index);
/* Of the symbols with this name, the one with the highest address. NULL if there is none. */
const code_symbol *symbol_names_last(const symbol_names *names, const symbol_index *index,
                                     const char *name);

#endif
