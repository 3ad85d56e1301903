/* Finds where one of the user's binaries was loaded, for traces that do not say. Loading keeps an
 * address's place within its page, so each traced address votes for a few bases. */
#include "symbols/symbol_table.h"

#include <xhost/kit/units.h>

enum { PAGE = 4096, MOST_VOTERS = 256, CONVINCING_VOTES = 3 };

typedef XH_VECTOR(uint64_t) ballot;

static bool gather_votes(const symbol_index *index, xh_array addresses, ballot *votes) {
  for (size_t i = 0; i < index->covering.count; i++) {
    uint64_t start = covering_symbol(index, i)->address;
    XH_EACH (uint64_t, address, addresses) {
      if (*address >= start && (*address - start) % PAGE == 0 && !XH_PUSH(*votes, *address - start))
        return false;
    }
  }
  XH_SORT(*votes, xh_compare_numbers);
  return true;
}

// How many votes the winner has, or 0 if there is a tie.
static size_t count_votes(const ballot *votes, uint64_t *winner) {
  size_t most = 0;
  bool is_tied = false;
  for (size_t from = 0, to = 0; from < votes->count; from = to) {
    while (to < votes->count && votes->items[to] == votes->items[from])
      to++;
    if (to - from >= most) {
      is_tied = to - from == most;
      most = to - from;
      *winner = votes->items[from];
    }
  }
  return is_tied ? 0 : most;
}

static bool fits(const symbol_index *index, xh_array addresses, xh_segment *loaded) {
  ballot votes = {0};
  size_t most = gather_votes(index, addresses, &votes) ? count_votes(&votes, &loaded->address) : 0;
  free(votes.items);
  if (!most || (most < CONVINCING_VOTES && most < addresses.count))
    return false;
  const code_symbol *last = covering_symbol(index, index->covering.count - 1);
  loaded->offset = 0;
  loaded->length = last->address + code_size_of(last) + 1;
  size_t within = 0;
  XH_EACH (uint64_t, address, addresses) {
    within += *address - loaded->address < loaded->length;
  }
  // An address that is inside and begins no function tells of another build.
  return within == most;
}

uint32_t symbols_locate(struct symbols *symbols, xh_array addresses, xh_segment *loaded) {
  if (addresses.count > MOST_VOTERS)
    addresses.count = MOST_VOTERS;
  uint32_t found = 0;
  pthread_mutex_lock(&symbols->lock);
  for (size_t i = 0; !found && i < symbols->modules.given_count; i++) {
    module *given = symbols->modules.all.items[i];
    if (fits(contents_symbols(given->contents), addresses, loaded)) {
      given->facts.flags |= XH_MODULE_RECORDED;
      found = given->index;
    }
  }
  pthread_mutex_unlock(&symbols->lock);
  return found;
}
