// A JIT puts new code where old code was, and lists both. The newest must win at each address.
//
// All starts and ends cut the addresses into pieces. The symbols claim pieces, newest first. Each
// claimed piece points on to one that may still be free, and those pointers are shortened as they
// are followed, so heaps of code at one place cost no more than the sort.
#include "symbols/symbol_index.h"

#include <string.h>
#include <xhost/kit/units.h>

typedef struct piece {
  uint64_t start;     // first, for xh_compare_numbers; it ends where the next one starts
  size_t next_free;   // itself, while it is free
  code_symbol *owner; // NULL likewise
} piece;

typedef XH_VECTOR(piece) pieces;

static bool cut(const symbol_index *index, pieces *all) {
  for (size_t i = 0; i < index->all.count; i++)
    if (!XH_PUSH(*all, (piece){.start = index->all.items[i].address}) ||
        !XH_PUSH(*all, (piece){.start = index->all.items[i].end}))
      return false;
  XH_SORT(*all, xh_compare_numbers);
  size_t count = 0;
  for (size_t i = 0; i < all->count; i++)
    if (!count || all->items[count - 1].start != all->items[i].start) {
      all->items[count] = (piece){.start = all->items[i].start, .next_free = count};
      count++;
    }
  all->count = count;
  return true;
}

static size_t piece_starting_at(const pieces *all, uint64_t address) {
  const piece *found = bsearch(&address, all->items, all->count, sizeof(piece), xh_compare_numbers);
  return (size_t)(found - all->items);
}

static size_t first_free(piece *all, size_t at) {
  while (all[at].next_free != at)
    at = all[at].next_free = all[all[at].next_free].next_free;
  return at;
}

// Of a run of pieces that newer symbols have, the first is marked, which is enough to warn by.
static void claim(pieces *all, code_symbol *symbol) {
  size_t end = piece_starting_at(all, symbol->end);
  for (size_t at = piece_starting_at(all, symbol->address); at < end;) {
    piece *wanted = &all->items[at];
    if (wanted->owner) {
      wanted->owner->is_contested |= strcmp(wanted->owner->name, symbol->name) != 0;
      at = first_free(all->items, at);
    } else {
      wanted->owner = symbol;
      wanted->next_free = ++at;
    }
  }
}

static bool gather(const pieces *all, symbol_index *visible) {
  for (size_t first = 0, end = 0; first + 1 < all->count; first = end) {
    const code_symbol *owner = all->items[first].owner;
    while (end + 1 < all->count && all->items[end].owner == owner)
      end++;
    if (!owner)
      continue;
    code_symbol part = *owner;
    part.address = all->items[first].start;
    part.end = all->items[end].start;
    if (!XH_PUSH(visible->all, part))
      return false;
  }
  return true;
}

bool symbol_index_complete_layers(symbol_index *index) {
  pieces all = {0};
  symbol_index visible = {.has_no_namesakes = true};
  bool has_memory = cut(index, &all);
  for (size_t i = index->all.count; has_memory && all.count && i--;)
    claim(&all, &index->all.items[i]);
  has_memory = has_memory && gather(&all, &visible);
  free(all.items);
  symbol_index_deinit(index);
  *index = visible;
  return has_memory && symbol_index_complete(index);
}
