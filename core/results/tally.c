#include "results/tally.h"

#include "base/arena.h"
#include "results/worker_cache.h"

#include <pthread.h>
#include <string.h>
#include <xhost/kit/units.h>

// Sorting a row's values is much of the work, so workers lock single rows, which never move. The
// rest of an xh_stats follows from `values`, and is made only for the rows that are listed.
typedef struct shared_row {
  pthread_mutex_t lock; // while workers are counting
  struct histogram values;
  uint64_t key;
  struct totals {
    uint64_t count, sum, self, unwound_count;
    uint64_t nested; // the part of the sum that is not outermost
    uint64_t partial_count, partial_sum, partial_self, partial_outermost;
  } totals;
} shared_row;

struct tally {
  uint32_t which;
  unsigned workers;
  pthread_mutex_t lock; // of the next three
  xh_map row_numbers;
  XH_VECTOR(shared_row *) rows;
  arena row_storage;
  value_list scratch; // for when no worker is counting
  worker_cache *caches[];
};

struct tally *tally_create(uint32_t which, unsigned workers) {
  struct tally *tally = calloc(1, sizeof *tally + workers * sizeof *tally->caches);
  if (tally)
    *tally = (struct tally){.which = which, .workers = workers, .lock = PTHREAD_MUTEX_INITIALIZER};
  return tally;
}

void tally_destroy(struct tally *tally) {
  if (!tally)
    return;
  for (unsigned i = 0; i < tally->workers; i++)
    cache_destroy(&tally->caches[i]);
  tally_empty(tally);
  free(tally->scratch.items);
  free(tally);
}

static uint32_t row_of_key(struct tally *tally, uint64_t key) {
  uint32_t number = xh_map_find(&tally->row_numbers, key);
  if (number != XH_NONE)
    return number;
  shared_row row = {.lock = PTHREAD_MUTEX_INITIALIZER, .key = key};
  shared_row *kept = arena_copy(&tally->row_storage, &row, sizeof row);
  return kept && XH_PUSH(tally->rows, kept) ? xh_map_number(&tally->row_numbers, key) : XH_NONE;
}

// For workers. NULL when memory runs out.
static shared_row *find_row(struct tally *tally, uint64_t key) {
  pthread_mutex_lock(&tally->lock);
  uint32_t number = row_of_key(tally, key);
  shared_row *row = number == XH_NONE ? NULL : tally->rows.items[number];
  pthread_mutex_unlock(&tally->lock);
  return row;
}

uint32_t tally_row_number(struct tally *tally, uint32_t function, uint32_t caller,
                          uint32_t thread) {
  return row_of_key(tally, key_of(tally->which, function, caller, thread));
}

static void add_totals(struct totals *to, const struct totals *added) {
  xh_add_to(&to->count, added->count);
  xh_add_to(&to->sum, added->sum);
  xh_add_to(&to->self, added->self);
  xh_add_to(&to->unwound_count, added->unwound_count);
  xh_add_to(&to->nested, added->nested);
  xh_add_to(&to->partial_count, added->partial_count);
  xh_add_to(&to->partial_sum, added->partial_sum);
  xh_add_to(&to->partial_self, added->partial_self);
  xh_add_to(&to->partial_outermost, added->partial_outermost);
}

static bool add_to_row(shared_row *to, const xh_stats *stats, value_list *scratch) {
  XH_EACH (xh_value_count, entry, stats->values) {
    if (entry->count && !histogram_add(&to->values, *entry, scratch))
      return false;
  }
  uint64_t nested = stats->sum - xh_least(stats->outermost, stats->sum);
  add_totals(&to->totals,
             &(struct totals){stats->count, stats->sum, stats->self, stats->unwound_count, nested,
                              stats->partial_count, stats->partial_sum, stats->partial_self,
                              stats->partial_outermost});
  return true;
}

bool tally_add(struct tally *tally, uint32_t row, const xh_stats *stats, failure *error) {
  return (row != XH_NONE && add_to_row(tally->rows.items[row], stats, &tally->scratch)) ||
         fail_memory(error);
}

bool tally_add_rows(struct tally *tally, const struct tally *finer, failure *error) {
  for (size_t i = 0; i < finer->rows.count; i++) {
    xh_stats part = tally_group(finer, i);
    if (tally_row_number(tally, part.function, part.caller, part.thread) == XH_NONE)
      return fail_memory(error);
  }
  return true;
}

bool tally_sum_up(struct tally *tally, struct tally *finer, bool takes_values, size_t first,
                  size_t step, failure *error) {
  value_list scratch = {0};
  bool is_added = true;
  for (size_t i = 0; is_added && i < finer->rows.count; i++) {
    shared_row *part = finer->rows.items[i];
    xh_stats group = tally_group(finer, i);
    uint32_t row = xh_map_find(&tally->row_numbers,
                               key_of(tally->which, group.function, group.caller, group.thread));
    if (row % step != first)
      continue;
    shared_row *to = tally->rows.items[row];
    is_added = takes_values ? histogram_take_settled(&to->values, &part->values, &scratch)
                            : histogram_add_settled(&to->values, &part->values, &scratch);
    add_totals(&to->totals, &part->totals);
  }
  free(scratch.items);
  return is_added || fail_memory(error);
}

// For calls that the cache cannot take.
static bool count_directly(struct tally *tally, worker_cache *cache, const xh_call *call) {
  xh_value_count entry = {value_of(tally->which, call), 1};
  xh_stats stats = {.partial_count = 1,
                    .partial_sum = entry.value,
                    .partial_self = call->self,
                    .partial_outermost = call->flags & XH_CALL_NESTED ? 0 : entry.value};
  if (!(call->flags & XH_CALL_PARTIAL))
    stats = (xh_stats){.sum = entry.value,
                       .self = call->self,
                       .outermost = call->flags & XH_CALL_NESTED ? 0 : entry.value,
                       .unwound_count = (call->flags & XH_CALL_UNWOUND) != 0,
                       .values = xh_array_of(&entry, 1, sizeof entry)};
  shared_row *row =
      find_row(tally, key_of(tally->which, call->function, call->caller, call->thread));
  if (!row)
    return false;
  pthread_mutex_lock(&row->lock);
  bool is_counted = add_to_row(row, &stats, &cache->scratch);
  pthread_mutex_unlock(&row->lock);
  return is_counted;
}

static inline shared_row *row_of_slot(struct tally *tally, worker_cache *cache, size_t number) {
  slot_owner *owner = &cache->owners.items[number];
  if (!owner->row)
    owner->row = find_row(tally, is_by_function(tally->which) ? number : owner->key);
  return owner->row;
}

// The rows are shared with other processors, so each is visited once for many entries.
static bool share_evicted(struct tally *tally, worker_cache *cache) {
  size_t count = cache->evicted_count;
  cache_sort_evicted(cache);
  bool is_shared = true;
  for (size_t at = 0; is_shared && at < count;) {
    size_t number = slot_of(cache->by_slot[at]);
    shared_row *row = row_of_slot(tally, cache, number);
    if (!row)
      return false;
    pthread_mutex_lock(&row->lock);
    for (size_t end = cache->owners.items[number].end; is_shared && at < end; at++) {
      uint64_t entry = cache->by_slot[at];
      xh_value_count values = {entry >> COUNT_BITS & ((1u << VALUE_BITS) - 1), entry & FULL_COUNT};
      is_shared = histogram_add(&row->values, values, &cache->scratch);
    }
    pthread_mutex_unlock(&row->lock);
  }
  return is_shared;
}

bool tally_count(struct tally *tally, unsigned worker, const xh_call *calls, size_t count,
                 failure *error) {
  if (count == 0)
    return true;
  worker_cache *cache = tally->caches[worker];
  if (!cache && !(cache = tally->caches[worker] = cache_create()))
    return fail_memory(error);
  for (const xh_call *call = calls, *end = calls + count; call < end;) {
    if (cache->evicted_count > MAX_EVICTED - LONGEST_RUN && !share_evicted(tally, cache))
      return fail_memory(error);
    const xh_call *next = cache_count(tally->which, cache, call, end);
    if (next == call &&
        !(cache_open_slot(tally->which, cache, next) && count_directly(tally, cache, next++)))
      return fail_memory(error);
    call = next;
  }
  return true;
}

static bool share_slots(struct tally *tally, worker_cache *cache) {
  for (size_t i = 0; i < cache->slots.count; i++) {
    slot totals = cache->slots.items[i];
    if (!totals.self && !totals.nested)
      continue;
    shared_row *row = row_of_slot(tally, cache, i);
    if (!row)
      return false;
    pthread_mutex_lock(&row->lock);
    xh_add_to(&row->totals.self, totals.self);
    xh_add_to(&row->totals.nested, totals.nested);
    pthread_mutex_unlock(&row->lock);
  }
  return true;
}

bool tally_flush(struct tally *tally, unsigned worker, failure *error) {
  worker_cache *cache = tally->caches[worker];
  if (!cache)
    return true;
  bool is_shared = share_evicted(tally, cache);
  cache_evict_all(cache);
  is_shared = is_shared && share_evicted(tally, cache) && share_slots(tally, cache);
  cache_destroy(&tally->caches[worker]);
  return is_shared || fail_memory(error);
}

bool tally_settle(struct tally *tally, size_t first, size_t step, failure *error) {
  value_list scratch = {0};
  bool is_settled = true;
  for (size_t i = first; is_settled && i < tally->rows.count; i += step)
    is_settled = histogram_settle(&tally->rows.items[i]->values, &scratch);
  free(scratch.items);
  return is_settled || fail_memory(error);
}

size_t tally_row_count(const struct tally *tally) { return tally->rows.count; }

xh_stats tally_group(const struct tally *tally, size_t row) {
  return group_of(tally->which, tally->rows.items[row]->key);
}

xh_stats tally_take_row(struct tally *tally, size_t row) {
  shared_row *from = tally->rows.items[row];
  xh_stats stats = tally_group(tally, row);
  stats.count = from->totals.count;
  stats.sum = from->totals.sum;
  stats.self = from->totals.self;
  stats.unwound_count = from->totals.unwound_count;
  stats.partial_count = from->totals.partial_count;
  stats.partial_sum = from->totals.partial_sum;
  stats.partial_self = from->totals.partial_self;
  stats.partial_outermost = from->totals.partial_outermost;
  if (from->values.values.count) {
    histogram_describe(&from->values, &stats);
    from->values = (struct histogram){0};
  }
  stats.outermost = stats.sum - xh_least(from->totals.nested, stats.sum);
  return stats;
}

void tally_empty(struct tally *tally) {
  for (size_t i = 0; i < tally->rows.count; i++)
    free(tally->rows.items[i]->values.values.items);
  free(tally->rows.items);
  arena_deinit(&tally->row_storage);
  memset(&tally->rows, 0, sizeof tally->rows);
  xh_map_deinit(&tally->row_numbers);
}
