// The part of symbol_index.h that finds symbols by name.
//
// A slot of the table is 0, or has 1 + a symbol's place in the bits of `mask` and a part of its
// name's hash in the others. So names are compared only when they are nearly sure to be equal.
#include "symbols/symbol_index.h"

#include <xhost/kit/strings.h>
#include <xhost/kit/units.h>

enum { BATCH = 64 }; // names whose slots are fetched together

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

static uint32_t hash_of(const char *name) { return (uint32_t)xh_hash_bytes(name, strlen(name)); }

// The name's, or a free one.
static uint32_t *slot_of(const symbol_names *names, const symbol_index *index, const char *name,
                         uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &names->slots[at & names->mask];
    if (!*slot || (!((*slot ^ hash) & ~names->mask) &&
                   strcmp(symbol_in(names, index, *slot)->name, name) == 0))
      return slot;
  }
}

// With `numbered`, which is the index's own symbols, it also sets their ordinals.
static void put_batch(symbol_names *names, const symbol_index *index, const uint32_t *places,
                      size_t count, code_symbol *numbered) {
  uint32_t hashes[BATCH];
  for (size_t i = 0; i < count; i++) {
    hashes[i] = hash_of(index->all.items[places[i]].name);
    __builtin_prefetch(&names->slots[hashes[i] & names->mask]);
  }
  for (size_t i = 0; i < count; i++) {
    const code_symbol *symbol = &index->all.items[places[i]];
    uint32_t *slot = slot_of(names, index, symbol->name, hashes[i]);
    const code_symbol *before = symbol_in(names, index, *slot);
    if (before && numbered)
      numbered[places[i]].ordinal = before->ordinal + (before->address != symbol->address);
    *slot = (hashes[i] & ~names->mask) | (places[i] + 1);
  }
}

static bool fill(symbol_names *names, const symbol_index *index, code_symbol *numbered) {
  if (!make_slots(names, index))
    return false;
  const symbol_places *places = &index->by_address;
  for (size_t at = 0; at < places->count; at += BATCH)
    put_batch(names, index, places->items + at, xh_least(places->count - at, BATCH), numbered);
  return true;
}

bool symbol_names_number(symbol_index *index) {
  symbol_names names;
  bool has_memory = fill(&names, index, index->all.items);
  free(names.slots);
  return has_memory;
}

bool symbol_names_build(symbol_names *names, const symbol_index *index) {
  return fill(names, index, NULL);
}

const code_symbol *symbol_names_last(const symbol_names *names, const symbol_index *index,
                                     const char *name) {
  return names->slots ? symbol_in(names, index, *slot_of(names, index, name, hash_of(name))) : NULL;
}
