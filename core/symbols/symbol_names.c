// The part of symbol_index.h that finds symbols by name.
//
// A slot of the table is 0, or has 1 + a symbol's place in the bits of `mask` and a part of its
// name's hash in the others. So names are compared only when they are nearly sure to be equal.
#include "symbols/symbol_index.h"

#include <xhost/kit/strings.h>

static bool make_slots(symbol_names *names, const symbol_index *index) {
  size_t count = 1;
  while (count <= index->all.count + index->all.count / 2)
    count *= 2;
  *names = (symbol_names){calloc(count, sizeof *names->slots), (uint32_t)(count - 1)};
  return names->slots;
}

static const code_symbol *symbol_in(const symbol_names *names, const symbol_index *index,
                                    uint32_t slot) {
  return slot ? &index->all.items[(slot & names->mask) - 1] : NULL;
}

// The name's, or a free one. `*mark` is the part of the hash that belongs in it.
static uint32_t *slot_of(const symbol_names *names, const symbol_index *index, const char *name,
                         uint32_t *mark) {
  uint32_t hash = (uint32_t)xh_hash_bytes(name, strlen(name));
  *mark = hash & ~names->mask;
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &names->slots[at & names->mask];
    if (!*slot || ((*slot & ~names->mask) == *mark &&
                   strcmp(symbol_in(names, index, *slot)->name, name) == 0))
      return slot;
  }
}

// Gives the symbol of the same name that it replaces, or NULL.
static const code_symbol *put(symbol_names *names, const symbol_index *index, uint32_t place) {
  uint32_t mark, *slot = slot_of(names, index, index->all.items[place].name, &mark);
  const code_symbol *before = symbol_in(names, index, *slot);
  *slot = mark | (place + 1);
  return before;
}

bool symbol_names_number(symbol_index *index) {
  symbol_names names;
  if (!make_slots(&names, index))
    return false;
  for (size_t i = 0; i < index->by_address.count; i++) {
    code_symbol *symbol = &index->all.items[index->by_address.items[i]];
    const code_symbol *before = put(&names, index, index->by_address.items[i]);
    if (before)
      symbol->ordinal = before->ordinal + (before->address != symbol->address);
  }
  free(names.slots);
  return true;
}

bool symbol_names_build(symbol_names *names, const symbol_index *index) {
  if (!make_slots(names, index))
    return false;
  for (size_t i = 0; i < index->by_address.count; i++)
    put(names, index, index->by_address.items[i]);
  return true;
}

const code_symbol *symbol_names_last(const symbol_names *names, const symbol_index *index,
                                     const char *name) {
  uint32_t mark;
  return names->slots ? symbol_in(names, index, *slot_of(names, index, name, &mark)) : NULL;
}
