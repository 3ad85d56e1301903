#include "results/histogram.h"

#include <string.h>
#include <xhost/kit/units.h>

enum { MOST_DIGIT_BITS = 12, FEW_VALUES = 48, LEAST_ROOM = 1 };

static void sort_few(xh_value_count *values, size_t count) {
  for (size_t sorted = 1; sorted < count; sorted++) {
    xh_value_count next = values[sorted];
    size_t at = sorted;
    for (; at && values[at - 1].value > next.value; at--)
      values[at] = values[at - 1];
    values[at] = next;
  }
}

typedef uint32_t digit_counts[1 << MOST_DIGIT_BITS];

// Sorts by the digit at `shift`, whose counts are in `starts`, and counts the next digit meanwhile.
static void distribute(const xh_value_count *from, xh_value_count *to, size_t count, unsigned shift,
                       unsigned bits, uint32_t *starts, uint32_t *next_counts) {
  uint32_t mask = (1u << bits) - 1;
  for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
    uint32_t size = starts[digit];
    starts[digit] = start;
    start += size;
  }
  if (!next_counts) {
    for (size_t i = 0; i < count; i++)
      to[starts[from[i].value >> shift & mask]++] = from[i];
    return;
  }
  memset(next_counts, 0, sizeof *next_counts << bits);
  for (size_t i = 0; i < count; i++) {
    uint64_t rest = from[i].value >> shift;
    next_counts[rest >> bits & mask]++;
    to[starts[rest & mask]++] = from[i];
  }
}

static unsigned bit_width(uint64_t number) { return 64 - (unsigned)__builtin_clzll(number | 1); }

// A radix sort on the bits that differ, in as few digits as there are values to fill their tables.
// Returns the one of the two arrays that holds the result.
static xh_value_count *sort(xh_value_count *values, xh_value_count *spare, size_t count) {
  if (count <= FEW_VALUES) {
    sort_few(values, count);
    return values;
  }
  uint64_t differing = 0;
  for (size_t i = 0; i < count; i++)
    differing |= values[i].value ^ values[0].value;
  unsigned widest = bit_width(count) + 1 < MOST_DIGIT_BITS ? bit_width(count) + 1 : MOST_DIGIT_BITS;
  unsigned passes = (bit_width(differing) + widest - 1) / widest;
  unsigned bits = (bit_width(differing) + passes - 1) / passes;
  digit_counts counts[2];
  memset(counts[0], 0, sizeof *counts[0] << bits);
  for (size_t i = 0; i < count; i++)
    counts[0][values[i].value & ((1u << bits) - 1)]++;
  for (unsigned pass = 0; pass < passes; pass++) {
    distribute(values, spare, count, pass * bits, bits, counts[pass % 2],
               pass + 1 < passes ? counts[1 - pass % 2] : NULL);
    xh_value_count *sorted = spare;
    spare = values;
    values = sorted;
  }
  return values;
}

// Merges ascending, distinct values into the settled ones, from the back and without a branch that
// depends on them. There must be room for both.
static void merge_in(struct histogram *histogram, const xh_value_count *added, size_t added_count) {
  xh_value_count *values = histogram->values.items;
  size_t kept = histogram->settled, end = kept + added_count, start = end;
  while (kept && added_count) {
    xh_value_count old = values[kept - 1], fresh = added[added_count - 1];
    uint64_t takes_old = old.value >= fresh.value, takes_fresh = fresh.value >= old.value;
    values[--start] = (xh_value_count){
        old.value > fresh.value ? old.value : fresh.value,
        xh_add_saturating(old.count & (0 - takes_old), fresh.count & (0 - takes_fresh))};
    kept -= takes_old;
    added_count -= takes_fresh;
  }
  memcpy(values, added, added_count * sizeof *values);
  kept += added_count;
  memmove(values + kept, values + start, (end - start) * sizeof *values);
  histogram->settled = histogram->values.count = kept + end - start;
}

// Adds up equal neighbours, without a branch that depends on them. Returns how many are left.
static size_t fold(xh_value_count *to, const xh_value_count *from, size_t count) {
  size_t last = 0;
  xh_value_count running = {from[0].value, 0};
  for (size_t i = 0; i < count; i++) {
    uint64_t is_same = from[i].value == running.value;
    running.count = xh_add_saturating(running.count & (0 - is_same), from[i].count);
    running.value = from[i].value;
    last += 1 - is_same;
    to[last] = running;
  }
  return last + 1;
}

bool histogram_settle(struct histogram *histogram, value_list *scratch) {
  xh_value_count *values = histogram->values.items;
  size_t added = histogram->values.count - histogram->settled;
  if (added == 0)
    return true;
  if (added > UINT32_MAX || !XH_RESERVE(*scratch, added))
    return false;
  added = fold(scratch->items, sort(values + histogram->settled, scratch->items, added), added);
  merge_in(histogram, scratch->items, added);
  return true;
}

bool histogram_make_room(struct histogram *histogram, value_list *scratch) {
  return histogram_settle(histogram, scratch) &&
         XH_RESERVE(histogram->values, histogram->values.count * 2 + LEAST_ROOM);
}

bool histogram_add_settled(struct histogram *histogram, const struct histogram *settled,
                           value_list *scratch) {
  size_t kept = histogram->values.count;
  size_t added = settled->values.count;
  // Merging takes time for all that is kept, so a few values only wait for the next sort.
  if (added == 0 || added < kept / 4) {
    for (size_t i = 0; i < added; i++)
      if (!histogram_add(histogram, settled->values.items[i], scratch))
        return false;
    return true;
  }
  if (!histogram_settle(histogram, scratch) || !XH_RESERVE(histogram->values, kept + added))
    return false;
  merge_in(histogram, settled->values.items, added);
  return true;
}

bool histogram_take_settled(struct histogram *histogram, struct histogram *settled,
                            value_list *scratch) {
  struct histogram spare = *settled;
  *settled = (struct histogram){0};
  if (!histogram->values.items) {
    *histogram = spare;
    return true;
  }
  bool is_added = histogram_add_settled(histogram, &spare, scratch);
  free(spare.values.items);
  return is_added;
}

void histogram_describe(const struct histogram *histogram, xh_stats *stats) {
  stats->values = XH_VIEW(histogram->values);
  stats->count = stats->sum = 0;
  XH_EACH (xh_value_count, entry, stats->values) {
    stats->count = xh_add_saturating(stats->count, entry->count);
    stats->sum = xh_add_saturating(stats->sum, xh_multiply_saturating(entry->value, entry->count));
  }
  uint64_t *figures[] = {&stats->min, &stats->median, &stats->p90,
                         &stats->p99, &stats->p999,   &stats->max};
  static const uint64_t thousandths[] = {0, 500, 900, 990, 999, 1000};
  uint64_t below = 0;
  for (size_t figure = 0, at = 0; stats->count && figure < 6; figure++) {
    uint64_t rank = (uint64_t)((__uint128_t)stats->count * thousandths[figure] / 1000);
    while (at + 1 < histogram->values.count && rank - below >= histogram->values.items[at].count)
      below += histogram->values.items[at++].count;
    *figures[figure] = histogram->values.items[at].value;
  }
}
