#include "symbols/symbol_index.h"

#include <xhost/kit/strings.h>
#include <xhost/kit/units.h>

bool symbol_index_add(symbol_index *index, const char *name, uint64_t address, uint64_t size,
                      uint64_t limit) {
  code_symbol symbol = {.extent = {address, size, name, NULL},
                        .end = size ? xh_add_saturating(address, size) : limit,
                        .rank = (uint32_t)index->all.count};
  return XH_PUSH(index->all, symbol);
}

// Assembly routines and the pieces of split functions may have no type, but so have mere labels.
static bool is_function(const elf_symbol *symbol) {
  unsigned type = GELF_ST_TYPE(symbol->entry.st_info);
  bool is_more_than_label = symbol->entry.st_size || GELF_ST_BIND(symbol->entry.st_info);
  return symbol->code_section && *symbol->name &&
         (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && is_more_than_label));
}

bool symbol_index_add_elf(symbol_index *index, const elf_symbols *table) {
  for (int i = 1; i < table->count; i++) {
    elf_symbol symbol;
    if (!elf_symbols_get(table, i, &symbol) || !is_function(&symbol))
      continue;
    uint64_t limit = symbol.code_section->address + symbol.code_section->code_size;
    if (symbol.address < limit &&
        !symbol_index_add(index, symbol.name, symbol.address, symbol.entry.st_size, limit))
      return false;
  }
  return true;
}

// As LLVM, the largest and then the last; but `malloc` rather than `__libc_malloc`.
static bool is_better_alias(const code_symbol *symbol, const code_symbol *best) {
  if (symbol->extent.code_size != best->extent.code_size)
    return symbol->extent.code_size > best->extent.code_size;
  size_t underscores = strspn(symbol->extent.name, "_");
  size_t best_underscores = strspn(best->extent.name, "_");
  return underscores != best_underscores ? underscores < best_underscores
                                         : symbol->rank > best->rank;
}

static void choose_covering(symbol_index *index) {
  const code_symbol **chosen = index->covering.items;
  size_t count = 0;
  for (size_t i = 0; i < index->all.count; i++) {
    const code_symbol *symbol = &index->all.items[i];
    const code_symbol *last = count ? chosen[count - 1] : NULL;
    bool is_label_inside = last && last->extent.code_size && !symbol->extent.code_size &&
                           symbol->extent.address < last->end;
    if (last && last->extent.address == symbol->extent.address)
      chosen[count - 1] = is_better_alias(symbol, last) ? symbol : last;
    else if (!is_label_inside)
      chosen[count++] = symbol;
  }
  index->covering.count = count;
}

// Names whose hashes collide take the following keys. Leaves `key` at the name's, or a free one.
static const code_symbol *search(const symbol_index *index, const char *name, uint64_t *key) {
  for (*key = xh_hash_bytes(name, strlen(name));; ++*key) {
    uint32_t at = xh_map_find(&index->last_by_name, *key);
    if (at == XH_NONE)
      return NULL;
    if (strcmp(index->all.items[at].extent.name, name) == 0)
      return &index->all.items[at];
  }
}

static bool number_namesakes(symbol_index *index) {
  for (uint32_t i = 0; i < index->all.count; i++) {
    code_symbol *symbol = &index->all.items[i];
    uint64_t key;
    const code_symbol *before = search(index, symbol->extent.name, &key);
    if (before)
      symbol->ordinal = before->ordinal + (before->extent.address != symbol->extent.address);
    if (!xh_map_put(&index->last_by_name, key, i))
      return false;
  }
  return true;
}

bool symbol_index_complete(symbol_index *index) {
  XH_SORT(index->all, xh_compare_extents);
  if (!XH_RESERVE(index->covering, index->all.count))
    return false;
  choose_covering(index);
  return number_namesakes(index);
}

void symbol_index_deinit(symbol_index *index) {
  free(index->all.items);
  free(index->covering.items);
  xh_map_deinit(&index->last_by_name);
  *index = (symbol_index){0};
}

const code_symbol *symbol_index_at(const symbol_index *index, uint64_t address) {
  size_t low = 0, high = index->covering.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (index->covering.items[middle]->extent.address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  const code_symbol *symbol = low ? index->covering.items[low - 1] : NULL;
  return symbol && (address < symbol->end || address == symbol->extent.address) ? symbol : NULL;
}

const code_symbol *symbol_index_exact(const symbol_index *index, const char *name,
                                      uint64_t address) {
  xh_extent key = {.address = address, .name = name};
  if (!index->all.count)
    return NULL;
  return bsearch(&key, index->all.items, index->all.count, sizeof(code_symbol), xh_compare_extents);
}

const code_symbol *symbol_index_last_named(const symbol_index *index, const char *name) {
  uint64_t key;
  return search(index, name, &key);
}
