#include "results/worker_cache.h"

#include "base/table_memory.h"

_Static_assert(CACHE_SIZE <= (int)MAX_EVICTED, "all entries can be evicted at once");

worker_cache *cache_create(void) { return table_memory_create(sizeof(worker_cache)); }

void cache_destroy(worker_cache **cache) {
  if (!*cache)
    return;
  xh_map_deinit(&(*cache)->slot_numbers);
  free((*cache)->scratch.items);
  free((*cache)->slots.items);
  free((*cache)->owners.items);
  table_memory_destroy(*cache, sizeof **cache);
  *cache = NULL;
}

void cache_sort_evicted(worker_cache *cache) {
  const uint64_t *entries = cache->evicted;
  size_t count = cache->evicted_count;
  cache->evicted_count = 0;
  slot_owner *owners = cache->owners.items;
  for (size_t i = 0; i < cache->owners.count; i++)
    owners[i].end = 0;
  for (size_t i = 0; i < count; i++)
    owners[slot_of(entries[i])].end++;
  for (uint32_t i = 0, start = 0; i < cache->owners.count; i++) {
    uint32_t size = owners[i].end;
    owners[i].end = start;
    start += size;
  }
  for (size_t i = 0; i < count; i++)
    cache->by_slot[owners[slot_of(entries[i])].end++] = entries[i];
}

void cache_evict_all(worker_cache *cache) {
  for (size_t i = 0; i < CACHE_SIZE; i++) {
    cache->evicted[cache->evicted_count] = cache->entries[i];
    cache->evicted_count += cache->entries[i] != 0;
  }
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
// The place and the tag above the slot together tell the key.
static inline uint32_t find_slot(worker_cache *cache, uint64_t key) {
  uint64_t tag = (key >> RECENT_BITS) + 1;
  uint64_t *recent =
      &cache
           ->recent_slots[(key + (tag * 0x9e3779b97f4a7c15u >> (64 - RECENT_BITS))) % RECENT_SLOTS];
  if (*recent >> SLOT_BITS == tag)
    return *recent & ((1u << SLOT_BITS) - 1);
  uint32_t number = xh_map_find(&cache->slot_numbers, key);
  if (number != XH_NONE && tag >> (64 - SLOT_BITS) == 0)
    *recent = tag << SLOT_BITS | number;
  return number;
}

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

const xh_call *cache_count(uint32_t which, worker_cache *cache, const xh_call *call,
                           const xh_call *end) {
  switch (which) {
  case XH_WANT_EDGE_STATS:
    return count_run(XH_WANT_EDGE_STATS, cache, call, end);
  case XH_WANT_THREAD_STATS:
    return count_run(XH_WANT_THREAD_STATS, cache, call, end);
  case BY_EDGE_AND_THREAD:
    return count_run(BY_EDGE_AND_THREAD, cache, call, end);
  case XH_WANT_SELF_STATS:
    return count_run(XH_WANT_SELF_STATS, cache, call, end);
  case XH_WANT_RECURSION_STATS:
    return count_run(XH_WANT_RECURSION_STATS, cache, call, end);
  default:
    return count_run(XH_WANT_FUNCTION_STATS, cache, call, end);
  }
}

bool cache_open_slot(uint32_t which, worker_cache *cache, const xh_call *call) {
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
