#include "symbols/symbol_index.h"

#include "symbols/large_memory.h"

#include <string.h>
#include <xhost/kit/units.h>

bool symbol_index_reserve(symbol_index *index, size_t more) {
  if (!XH_RESERVE(index->all, index->all.count + more))
    return false;
  prefer_huge_pages(index->all.items, (index->all.count + more) * sizeof(code_symbol));
  return true;
}

bool symbol_index_add(symbol_index *index, const char *name, uint64_t address, uint64_t size,
                      uint64_t limit) {
  uint64_t end = size ? xh_add_saturating(address, size) : limit;
  return index->all.count < INT32_MAX &&
         XH_PUSH(
             index->all,
             (code_symbol){.name = name, .address = address, .end = end, .has_size = size != 0});
}

// Assembly routines and the pieces of split functions may have no type, but so have mere labels.
static bool is_function(const elf_symbol *symbol) {
  unsigned type = GELF_ST_TYPE(symbol->entry.st_info);
  bool is_more_than_label = symbol->entry.st_size || GELF_ST_BIND(symbol->entry.st_info);
  return symbol->code_section && symbol->entry.st_name &&
         (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && is_more_than_label));
}

bool symbol_index_add_elf(symbol_index *index, const elf_symbols *table) {
  if (!symbol_index_reserve(index, (size_t)table->count))
    return false;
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

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, MILESTONE_STEP = 8 };

// One stable pass of a radix sort.
static void sort_by_digit(const symbol_index *index, unsigned shift, const uint32_t *from,
                          uint32_t *to) {
  const code_symbol *all = index->all.items;
  uint32_t starts[DIGIT_VALUES + 1] = {0};
  for (size_t i = 0; i < index->all.count; i++)
    starts[(all[i].address >> shift) % DIGIT_VALUES + 1]++;
  for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
    starts[digit] += starts[digit - 1];
  for (size_t i = 0; i < index->all.count; i++)
    to[starts[(all[from[i]].address >> shift) % DIGIT_VALUES]++] = from[i];
}

// Only the bits in which addresses differ are sorted by. `covering` lends its room.
static void sort_by_address(symbol_index *index) {
  const code_symbol *all = index->all.items;
  uint64_t differing = 0;
  bool is_sorted = true;
  for (uint32_t i = 0; i < index->all.count; i++) {
    index->by_address.items[i] = i;
    differing |= all[i].address ^ all[0].address;
    is_sorted &= i == 0 || all[i - 1].address <= all[i].address;
  }
  for (unsigned shift = 0; !is_sorted && shift < 64 && differing >> shift; shift += DIGIT_BITS) {
    symbol_places sorted = index->covering;
    sort_by_digit(index, shift, index->by_address.items, sorted.items);
    index->covering = index->by_address;
    index->by_address = sorted;
  }
  index->by_address.count = index->all.count;
}

// `malloc` rather than `__libc_malloc`, and `free` rather than the outdated `cfree@GLIBC_2.2.5`.
// But the vdso's `clock_gettime` must not pass for the C library's.
static size_t obscurity(const char *name) {
  const char *version = strchr(name, '@');
  bool is_outdated = version && version[1] != '@';
  return strncmp(name, "__vdso_", 7) == 0 ? 0 : 1 + 2 * strspn(name, "_") + is_outdated;
}

// As LLVM, the largest and then the last.
static bool is_better_alias(const code_symbol *later, const code_symbol *best) {
  if (code_size_of(later) != code_size_of(best))
    return code_size_of(later) > code_size_of(best);
  return obscurity(later->name) <= obscurity(best->name);
}

static void choose_covering(symbol_index *index) {
  size_t count = 0;
  for (size_t i = 0; i < index->by_address.count; i++) {
    uint32_t place = index->by_address.items[i];
    const code_symbol *symbol = &index->all.items[place];
    const code_symbol *last = count ? covering_symbol(index, count - 1) : NULL;
    if (last && last->address == symbol->address) {
      if (is_better_alias(symbol, last))
        index->covering.items[count - 1] = place;
      continue;
    }
    bool is_label_inside =
        last && last->has_size && !symbol->has_size && symbol->address < last->end;
    if (!is_label_inside)
      index->covering.items[count++] = place;
  }
  index->covering.count = count;
}

bool symbol_index_complete(symbol_index *index) {
  if (!XH_RESERVE(index->by_address, index->all.count) ||
      !XH_RESERVE(index->covering, index->all.count))
    return false;
  sort_by_address(index);
  choose_covering(index);
  for (size_t rank = 0; rank < index->covering.count; rank += MILESTONE_STEP)
    if (!XH_PUSH(index->milestones, covering_symbol(index, rank)->address))
      return false;
  return index->has_no_namesakes || symbol_names_number(index);
}

void symbol_index_deinit(symbol_index *index) {
  free(index->all.items);
  free(index->by_address.items);
  free(index->covering.items);
  free(index->milestones.items);
  *index = (symbol_index){0};
}

const code_symbol *symbol_index_at(const symbol_index *index, uint64_t address) {
  const uint64_t *milestones = index->milestones.items;
  if (!index->milestones.count || address < milestones[0])
    return NULL;
  size_t at = 0;
  for (size_t left = index->milestones.count; left > 1; left -= left / 2)
    at += milestones[at + left / 2] <= address ? left / 2 : 0;
  size_t first = at * MILESTONE_STEP, rank = first;
  // All are read, so that their cache misses overlap.
  for (size_t i = first + 1; i < first + MILESTONE_STEP && i < index->covering.count; i++)
    rank += covering_symbol(index, i)->address <= address;
  const code_symbol *symbol = covering_symbol(index, rank);
  return address < symbol->end || address == symbol->address ? symbol : NULL;
}

const code_symbol *symbol_index_exact(const symbol_index *index, const char *name,
                                      uint64_t address) {
  const code_symbol *all = index->all.items;
  const uint32_t *places = index->by_address.items;
  size_t low = 0, high = index->by_address.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (all[places[middle]].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < index->by_address.count && all[places[low]].address == address; low++)
    if (strcmp(all[places[low]].name, name) == 0)
      return &all[places[low]];
  return NULL;
}
