#include "accountant/tally.h"

#include <pthread.h>
#include <xhost/kit/map.h>
#include <xhost/kit/units.h>
#include <xhost/plugin.h>

// A cache entry packs a slot, a value and a count into one word. Calls that do not fit are rare.
enum { COUNT_BITS = 16, VALUE_BITS = 26, SLOT_BITS = 22, CACHE_BITS = 16 };
enum { FULL_COUNT = (1 << COUNT_BITS) - 1, CACHE_SIZE = 1 << CACHE_BITS, MAX_EVICTED = 1 << 13 };
enum { LONGEST_RUN = 128, RECENT_SLOTS = 1 << 14 };

typedef struct shared_row {
  histogram values;
  uint64_t nested; // the part of the sum that is not outermost
  xh_stats stats;
} shared_row;

typedef struct slot {
  uint64_t self;
  uint64_t nested;
} slot;

typedef struct slot_owner {
  uint64_t key;
  uint32_t row_plus_one; // 0 until the row is first needed
} slot_owner;

// In groupings by function alone, a function's slot is its index.
typedef struct worker_cache {
  xh_map slot_numbers;
  XH_VECTOR(slot) slots;
  XH_VECTOR(slot_owner) owners;
  size_t evicted_count;
  uint32_t recent_slots[RECENT_SLOTS];
  uint64_t evicted[MAX_EVICTED];
  uint64_t entries[CACHE_SIZE];
} worker_cache;

struct tally {
  uint32_t which;
  unsigned workers;
  pthread_mutex_t lock; // of the next three
  xh_map row_numbers;
  XH_VECTOR(shared_row) rows;
  value_list scratch;
  worker_cache *caches[];
};

tally *tally_create(uint32_t which, unsigned workers) {
  tally *counts = calloc(1, sizeof *counts + workers * sizeof *counts->caches);
  if (counts)
    *counts = (tally){.which = which, .workers = workers, .lock = PTHREAD_MUTEX_INITIALIZER};
  return counts;
}

static void destroy_cache(worker_cache **cache) {
  if (!*cache)
    return;
  xh_map_deinit(&(*cache)->slot_numbers);
  free((*cache)->slots.items);
  free((*cache)->owners.items);
  free(*cache);
  *cache = NULL;
}

void tally_destroy(tally *counts) {
  if (!counts)
    return;
  for (unsigned i = 0; i < counts->workers; i++)
    destroy_cache(&counts->caches[i]);
  for (size_t i = 0; i < counts->rows.count; i++)
    free(counts->rows.items[i].values.values.items);
  xh_map_deinit(&counts->row_numbers);
  free(counts->rows.items);
  free(counts->scratch.items);
  free(counts);
}

static inline bool is_by_function(uint32_t which) {
  return which != XH_WANT_EDGE_STATS && which != XH_WANT_THREAD_STATS;
}

static inline uint64_t key_of(uint32_t which, uint32_t function, uint32_t caller, uint32_t thread) {
  return xh_pair_key(is_by_function(which)         ? 0
                     : which == XH_WANT_EDGE_STATS ? caller
                                                   : thread,
                     function);
}

static inline uint64_t value_of(uint32_t which, const xh_call *call) {
  return which == XH_WANT_SELF_STATS ? call->self : call->duration;
}

static uint32_t row_of_key(tally *counts, uint64_t key) {
  if (!XH_RESERVE(counts->rows, counts->rows.count + 1))
    return XH_NONE;
  uint32_t number = xh_map_number(&counts->row_numbers, key);
  uint32_t context = (uint32_t)(key >> 32);
  if (number == counts->rows.count)
    counts->rows.items[counts->rows.count++] = (shared_row){
        .stats = {.function = (uint32_t)key,
                  .caller = counts->which == XH_WANT_EDGE_STATS ? context : 0,
                  .thread = counts->which == XH_WANT_THREAD_STATS ? context : XH_NONE}};
  return number;
}

uint32_t tally_row_number(tally *counts, uint32_t function, uint32_t caller, uint32_t thread) {
  return row_of_key(counts, key_of(counts->which, function, caller, thread));
}

static void add_to(uint64_t *total, uint64_t amount) { *total = xh_add_saturating(*total, amount); }

bool tally_add(tally *counts, uint32_t row, const xh_stats *stats, failure *error) {
  if (row == XH_NONE)
    return fail_memory(error);
  shared_row *to = &counts->rows.items[row];
  XH_EACH (xh_value_count, entry, stats->values) {
    if (entry->count && !histogram_add(&to->values, *entry, &counts->scratch))
      return fail_memory(error);
  }
  add_to(&to->nested, stats->sum > stats->outermost ? stats->sum - stats->outermost : 0);
  add_to(&to->stats.count, stats->count);
  add_to(&to->stats.sum, stats->sum);
  add_to(&to->stats.self, stats->self);
  add_to(&to->stats.unwound_count, stats->unwound_count);
  add_to(&to->stats.partial_count, stats->partial_count);
  add_to(&to->stats.partial_sum, stats->partial_sum);
  return true;
}

// For calls that the cache cannot take.
static bool count_directly(tally *counts, const xh_call *call, failure *error) {
  xh_value_count entry = {value_of(counts->which, call), 1};
  xh_stats stats = {.partial_count = 1, .partial_sum = entry.value};
  if (!(call->flags & XH_CALL_PARTIAL))
    stats = (xh_stats){.sum = entry.value,
                       .self = call->self,
                       .outermost = call->flags & XH_CALL_NESTED ? 0 : entry.value,
                       .unwound_count = (call->flags & XH_CALL_UNWOUND) != 0,
                       .values = xh_array_of(&entry, 1, sizeof entry)};
  pthread_mutex_lock(&counts->lock);
  uint32_t row = tally_row_number(counts, call->function, call->caller, call->thread);
  bool is_counted = tally_add(counts, row, &stats, error);
  pthread_mutex_unlock(&counts->lock);
  return is_counted;
}

static inline shared_row *row_of_slot(tally *counts, worker_cache *cache, size_t number) {
  slot_owner *owner = &cache->owners.items[number];
  if (!owner->row_plus_one)
    owner->row_plus_one =
        row_of_key(counts, is_by_function(counts->which) ? number : owner->key) + 1;
  return owner->row_plus_one ? &counts->rows.items[owner->row_plus_one - 1] : NULL;
}

static bool share_entries(tally *counts, worker_cache *cache, const uint64_t *entries,
                          size_t count) {
  bool is_shared = true;
  pthread_mutex_lock(&counts->lock);
  for (size_t i = 0; is_shared && i < count; i++) {
    uint64_t entry = entries[i];
    if (!entry)
      continue;
    shared_row *row = row_of_slot(counts, cache, entry >> (COUNT_BITS + VALUE_BITS));
    xh_value_count values = {entry >> COUNT_BITS & ((1u << VALUE_BITS) - 1), entry & FULL_COUNT};
    is_shared = row && histogram_add(&row->values, values, &counts->scratch);
  }
  pthread_mutex_unlock(&counts->lock);
  return is_shared;
}

static inline uint64_t *entry_for(worker_cache *cache, uint64_t fresh) {
  return &cache->entries[fresh * 0x9e3779b97f4a7c15u >> (64 - CACHE_BITS)];
}

// Counts entries that wait, with a count of 0, behind the evicted ones, and puts what they evict in
// their place. Whether one hits cannot be predicted, so no branch depends on that. Nor does the
// address of a store in the first loop, since the next load would wait for it.
static void count_waiting(worker_cache *cache, const uint64_t *end) {
  uint64_t *first = cache->evicted + cache->evicted_count;
  for (uint64_t *next = first; next < end; next++) {
    uint64_t fresh = *next;
    uint64_t *entry = entry_for(cache, fresh);
    uint64_t old = *entry;
    bool hits = old - fresh < FULL_COUNT;
    uint64_t miss_mask = (uint64_t)hits - 1;
    *next = old & miss_mask;
    *entry = (old ^ ((old ^ fresh) & miss_mask)) + 1;
  }
  size_t kept = 0;
  for (const uint64_t *next = first; next < end; next++) {
    uint64_t evicted = *next;
    first[kept] = evicted;
    kept += evicted != 0;
  }
  cache->evicted_count += kept;
}

// The map's probes are hard to predict, so the slot that was last found at this place comes first.
static inline uint32_t find_slot(worker_cache *cache, uint64_t key) {
  uint32_t *recent = &cache->recent_slots[(key + (key >> 32) * 0x9e3779b1u) % RECENT_SLOTS];
  if (*recent >= cache->owners.count || cache->owners.items[*recent].key != key)
    *recent = xh_map_find(&cache->slot_numbers, key);
  return *recent;
}

// Counts a short run, up to a call that needs more than the cache, and returns the next call.
static inline __attribute__((always_inline)) const xh_call *
count_run(uint32_t which, worker_cache *cache, const xh_call *call, const xh_call *end) {
  slot *slots = cache->slots.items;
  size_t slot_count = cache->slots.count;
  uint64_t *waiting = cache->evicted + cache->evicted_count;
  if (end - call > LONGEST_RUN)
    end = call + LONGEST_RUN;
  for (; call < end; call++) {
    if (which == XH_WANT_RECURSION_STATS && !(call->flags & (XH_CALL_NESTED | XH_CALL_RECURSES)))
      continue;
    uint64_t value = value_of(which, call);
    uint64_t number =
        is_by_function(which)
            ? call->function
            : find_slot(cache, key_of(which, call->function, call->caller, call->thread));
    if (number >= slot_count || value >> VALUE_BITS ||
        call->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND))
      break;
    slots[number].self += call->self;
    if (call->flags & XH_CALL_NESTED)
      slots[number].nested += value;
    uint64_t fresh = (number << VALUE_BITS | value) << COUNT_BITS;
    __builtin_prefetch(entry_for(cache, fresh), 1);
    *waiting++ = fresh;
  }
  count_waiting(cache, waiting);
  return call;
}

static const xh_call *count_cached(uint32_t which, worker_cache *cache, const xh_call *call,
                                   const xh_call *end) {
  switch (which) {
  case XH_WANT_EDGE_STATS:
    return count_run(XH_WANT_EDGE_STATS, cache, call, end);
  case XH_WANT_THREAD_STATS:
    return count_run(XH_WANT_THREAD_STATS, cache, call, end);
  case XH_WANT_SELF_STATS:
    return count_run(XH_WANT_SELF_STATS, cache, call, end);
  case XH_WANT_RECURSION_STATS:
    return count_run(XH_WANT_RECURSION_STATS, cache, call, end);
  default:
    return count_run(XH_WANT_FUNCTION_STATS, cache, call, end);
  }
}

// Lets the cache take the next call of this one's group, if slots are left.
static bool open_slot(uint32_t which, worker_cache *cache, const xh_call *call) {
  uint64_t key = key_of(which, call->function, call->caller, call->thread);
  if ((is_by_function(which) ? key : cache->slots.count) >> SLOT_BITS)
    return true;
  size_t number = is_by_function(which) ? key : xh_map_number(&cache->slot_numbers, key);
  if (number == XH_NONE || !XH_EXTEND(cache->owners, number + 1) ||
      !XH_EXTEND(cache->slots, number + 1))
    return false;
  cache->owners.items[number].key = key;
  return true;
}

bool tally_count(tally *counts, unsigned worker, const xh_call *calls, size_t count,
                 failure *error) {
  if (count == 0)
    return true;
  worker_cache *cache = counts->caches[worker];
  if (!cache && !(cache = counts->caches[worker] = calloc(1, sizeof *cache)))
    return fail_memory(error);
  for (const xh_call *call = calls, *end = calls + count; call < end;) {
    if (cache->evicted_count > MAX_EVICTED - LONGEST_RUN) {
      if (!share_entries(counts, cache, cache->evicted, cache->evicted_count))
        return fail_memory(error);
      cache->evicted_count = 0;
    }
    const xh_call *next = count_cached(counts->which, cache, call, end);
    if (next == call &&
        !(open_slot(counts->which, cache, next) ? count_directly(counts, next++, error)
                                                : fail_memory(error)))
      return false;
    call = next;
  }
  return true;
}

static bool share_slots(tally *counts, worker_cache *cache) {
  bool is_shared = true;
  pthread_mutex_lock(&counts->lock);
  for (size_t i = 0; is_shared && i < cache->slots.count; i++) {
    slot totals = cache->slots.items[i];
    if (!totals.self && !totals.nested)
      continue;
    shared_row *row = row_of_slot(counts, cache, i);
    if ((is_shared = row != NULL)) {
      add_to(&row->stats.self, totals.self);
      add_to(&row->nested, totals.nested);
    }
  }
  pthread_mutex_unlock(&counts->lock);
  return is_shared;
}

bool tally_flush(tally *counts, unsigned worker, failure *error) {
  worker_cache *cache = counts->caches[worker];
  bool is_shared = !cache || (share_entries(counts, cache, cache->evicted, cache->evicted_count) &&
                              share_entries(counts, cache, cache->entries, CACHE_SIZE) &&
                              share_slots(counts, cache));
  destroy_cache(&counts->caches[worker]);
  return is_shared || fail_memory(error);
}

bool tally_settle(tally *counts, size_t first, size_t step, failure *error) {
  value_list scratch = {0};
  bool is_settled = true;
  for (size_t i = first; is_settled && i < counts->rows.count; i += step) {
    shared_row *row = &counts->rows.items[i];
    is_settled = histogram_settle(&row->values, &scratch);
    if (row->values.values.count)
      histogram_describe(&row->values, &row->stats);
    row->stats.outermost = row->stats.sum > row->nested ? row->stats.sum - row->nested : 0;
  }
  free(scratch.items);
  return is_settled || fail_memory(error);
}

size_t tally_row_count(const tally *counts) { return counts->rows.count; }

const xh_stats *tally_row(const tally *counts, size_t row) {
  return &counts->rows.items[row].stats;
}
