// Histograms and exact percentiles. The figures of all threads together are worked out here from
// those of each, which spares the host a second count of every call.
#include "parts.h"

// The sorted values of one thread that are still to be looked at.
typedef struct value_run {
  xh_array values;
  uint32_t next;
  uint32_t trial; // where `next` would go
} value_run;

typedef struct distribution {
  value_run *runs;
  size_t run_count;
  const xh_stats *last; // of those threads; NULL if there is none
  uint64_t passed;      // how many values lie before the runs' positions
  uint64_t count;
  uint64_t min;
  uint64_t max;
  uint64_t buckets[BUCKETS];
} distribution;

static uint64_t least_of(unsigned bucket) {
  return bucket < 4 ? bucket : (uint64_t)(4 + bucket % 4) << (bucket / 4 - 1);
}

static uint64_t most_of(unsigned bucket) {
  return bucket + 1 < BUCKETS ? least_of(bucket + 1) - 1 : UINT64_MAX;
}

// Counts the values from `*position` on that are at most `most`, and moves past them.
static uint64_t count_up_to(xh_array values, uint32_t *position, uint64_t most) {
  uint64_t count = 0;
  uint32_t at = *position;
  for (; at < values.count && XH_AT(xh_value_count, values, at)->value <= most; at++)
    count += XH_AT(xh_value_count, values, at)->count;
  *position = at;
  return count;
}

bool xh_page_latencies_init(latencies *index) {
  XH_EACH (xh_stats, stats, index->stats) {
    if (!XH_EXTEND(index->first, (size_t)stats->function + 1) ||
        !XH_PUSH(index->next, index->first.items[stats->function]))
      return false;
    index->first.items[stats->function] = (uint32_t)index->next.count;
  }
  return true;
}

void xh_page_latencies_deinit(latencies *index) {
  free(index->first.items);
  free(index->next.items);
  free(index->runs.items);
}

// How many values are at most `most`. If that is no more than `rank`, the runs move past them.
static uint64_t pass_up_to(distribution *all, uint64_t most, uint64_t rank) {
  uint64_t count = all->passed;
  for (value_run *run = all->runs; run < all->runs + all->run_count; run++) {
    run->trial = run->next;
    count += count_up_to(run->values, &run->trial, most);
  }
  if (count <= rank) {
    all->passed = count;
    for (value_run *run = all->runs; run < all->runs + all->run_count; run++)
      run->next = run->trial;
  }
  return count;
}

// Finds the bucket, and then halves it. Ranks must come in ascending order.
static uint64_t value_at_rank(distribution *all, uint64_t rank) {
  unsigned bucket = 0;
  for (uint64_t seen = all->buckets[0]; seen <= rank;)
    seen += all->buckets[++bucket];
  uint64_t low = least_of(bucket), high = most_of(bucket);
  if (bucket > 0)
    pass_up_to(all, low - 1, rank);
  while (low < high) {
    uint64_t middle = low + (high - low) / 2;
    if (pass_up_to(all, middle, rank) <= rank)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void find_ranks(distribution *all, uint64_t durations[RANKS]) {
  const xh_stats *only = all->last;
  const uint64_t known[RANKS] = {all->min,  only->median, only->p90,
                                 only->p99, only->p999,   all->max};
  memcpy(durations, known, sizeof known);
  for (size_t i = 1; all->run_count > 1 && i + 1 < RANKS; i++)
    durations[i] = value_at_rank(all, rank_among(all->count, i));
}

static void add_stats(distribution *all, const xh_stats *stats) {
  all->count += stats->count;
  all->min = stats->min < all->min ? stats->min : all->min;
  all->max = stats->max > all->max ? stats->max : all->max;
  for (uint32_t at = 0; at < stats->values.count;) {
    unsigned bucket = bucket_of(XH_AT(xh_value_count, stats->values, at)->value);
    all->buckets[bucket] += count_up_to(stats->values, &at, most_of(bucket));
  }
}

static bool gather(distribution *all, latencies *index, uint32_t function, uint32_t thread) {
  *all = (distribution){.min = UINT64_MAX};
  index->runs.count = 0;
  uint32_t link = function < index->first.count ? index->first.items[function] : 0;
  for (; link; link = index->next.items[link - 1]) {
    const xh_stats *stats = XH_AT(xh_stats, index->stats, link - 1);
    if (stats->count == 0 || (thread != XH_NONE && stats->thread != thread))
      continue;
    if (!XH_PUSH(index->runs, (value_run){.values = stats->values}))
      return false;
    add_stats(all, all->last = stats);
  }
  all->runs = index->runs.items;
  all->run_count = index->runs.count;
  return true;
}

bool xh_page_find_ranks(latencies *index, uint32_t function, uint32_t thread,
                        uint64_t durations[RANKS]) {
  distribution all;
  bool is_gathered = gather(&all, index, function, thread);
  if (is_gathered && all.last)
    find_ranks(&all, durations);
  return is_gathered;
}

bool xh_page_put_latency(xh_output *out, latencies *index, uint32_t function, uint32_t thread) {
  distribution all;
  if (!gather(&all, index, function, thread))
    return false;
  if (!all.last) {
    xh_put(out, "null");
    return true;
  }
  uint64_t durations[RANKS];
  find_ranks(&all, durations);
  unsigned first = bucket_of(all.min);
  xh_put_char(out, '[');
  xh_put_numbers(out, durations, RANKS);
  xh_put_char(out, ',');
  xh_put_unsigned(out, first);
  xh_put_char(out, ',');
  xh_put_numbers(out, all.buckets + first, bucket_of(all.max) - first + 1);
  xh_put_char(out, ']');
  return true;
}
