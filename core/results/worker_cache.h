/* One worker's part of a tally. Most calls repeat a duration that their group had a moment ago, so
 * they are counted here, and only what drops out reaches the shared histograms. `which` is the
 * tally's. */
#ifndef RESULTS_WORKER_CACHE_H
#define RESULTS_WORKER_CACHE_H

#include "base/limits.h"
#include "results/tally.h"

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

// A cache entry is one word: | slot, 22 bits | value, 26 bits | count, 16 bits |
// A fresh entry has a count of 0, so `old - fresh` is the old count if both have the same slot and
// value, and is otherwise larger than any count. One comparison thus finds a hit that has room for
// one more. Calls that do not fit are rare, and are counted directly.
enum { COUNT_BITS = 16, VALUE_BITS = 26, SLOT_BITS = 22, CACHE_BITS = 16 };
enum { FULL_COUNT = (1 << COUNT_BITS) - 1, CACHE_SIZE = 1 << CACHE_BITS, MAX_EVICTED = 1 << 16 };
enum { LONGEST_RUN = 128, RECENT_BITS = 14, RECENT_SLOTS = 1 << RECENT_BITS };

enum { FUNCTION_BITS = 22 };
_Static_assert(MAX_FUNCTIONS == 1 << FUNCTION_BITS && MAX_THREADS <= 1 << (64 - 2 * FUNCTION_BITS),
               "a key has room for a thread and two functions");

typedef struct slot {
  uint64_t self;
  uint64_t nested;
} slot;

typedef struct slot_owner {
  uint64_t key;
  struct shared_row *row; // NULL until it is first needed
  uint32_t end;           // of its entries in `by_slot`
} slot_owner;

// In groupings by function alone, a function's slot is its index.
typedef struct worker_cache {
  xh_map slot_numbers;
  XH_VECTOR(slot) slots;
  XH_VECTOR(slot_owner) owners;
  value_list scratch;
  size_t evicted_count;
  uint64_t recent_slots[RECENT_SLOTS]; // a key and its slot in each; see find_slot
  uint64_t evicted[MAX_EVICTED];
  uint64_t entries[CACHE_SIZE];
  uint64_t by_slot[MAX_EVICTED];
} worker_cache;

static inline bool is_by_function(uint32_t which) { return !(which & BY_EDGE_AND_THREAD); }

static inline uint64_t key_of(uint32_t which, uint32_t function, uint32_t caller, uint32_t thread) {
  return (which & XH_WANT_THREAD_STATS ? (uint64_t)thread << 2 * FUNCTION_BITS : 0) |
         (which & XH_WANT_EDGE_STATS ? (uint64_t)caller << FUNCTION_BITS : 0) | function;
}

static inline xh_stats group_of(uint32_t which, uint64_t key) {
  return (xh_stats){.function = (uint32_t)(key % MAX_FUNCTIONS),
                    .caller = (uint32_t)((key >> FUNCTION_BITS) % MAX_FUNCTIONS),
                    .thread = which & XH_WANT_THREAD_STATS ? (uint32_t)(key >> 2 * FUNCTION_BITS)
                                                           : XH_NONE};
}

static inline uint64_t value_of(uint32_t which, const xh_call *call) {
  return which == XH_WANT_SELF_STATS ? call->self : call->duration;
}

static inline size_t slot_of(uint64_t entry) { return entry >> (COUNT_BITS + VALUE_BITS); }

/* NULL when memory runs out. */
worker_cache *cache_create(void);
void cache_destroy(worker_cache **cache);

/* Counts up to LONGEST_RUN calls, for which `evicted` must have room. It stops at a call that needs
 * more than the cache, and returns the next call. */
const xh_call *cache_count(uint32_t which, worker_cache *cache, const xh_call *call,
                           const xh_call *end);
/* Lets the cache take the next call of this one's group, if slots are left. */
bool cache_open_slot(uint32_t which, worker_cache *cache, const xh_call *call);

/* Moves the evicted entries to `by_slot`. */
void cache_sort_evicted(worker_cache *cache);
/* Only while none is evicted, and as the last use of `entries`. */
void cache_evict_all(worker_cache *cache);

#endif
