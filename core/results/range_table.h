/* Counts ranges in a flat table. A zeroed one is empty. */
#ifndef RESULTS_RANGE_TABLE_H
#define RESULTS_RANGE_TABLE_H

#include <xhost/kit/map.h>
#include <xhost/kit/units.h>

typedef struct range_table {
  xh_range *slots; /* a free one has a count of 0 */
  size_t capacity; /* a power of two */
  size_t count;
} range_table;

static inline size_t range_table_home(const range_table *table, const xh_range *range) {
  uint64_t kind = (uint64_t)range->module << 48 ^ (uint64_t)range->flags << 32;
  uint64_t key = range->start + (range->end << 20 | range->end >> 44) + kind;
  return (size_t)xh_hash(key) & (table->capacity - 1);
}

static inline xh_range *range_table_slot(const range_table *table, const xh_range *range) {
  for (size_t at = range_table_home(table, range);; at++) {
    xh_range *slot = &table->slots[at & (table->capacity - 1)];
    if (!slot->count || (slot->start == range->start && slot->end == range->end &&
                         slot->module == range->module && slot->flags == range->flags))
      return slot;
  }
}

bool range_table_grow(range_table *table);

/* The range's count is not 0. False when memory runs out. */
static inline bool range_table_add(range_table *table, xh_range range) {
  if (table->count >= table->capacity / 2 && !range_table_grow(table))
    return false;
  xh_range *slot = range_table_slot(table, &range);
  if (slot->count) {
    slot->count = xh_add_saturating(slot->count, range.count);
  } else {
    *slot = range;
    table->count++;
  }
  return true;
}

/* The same for several, whose slots are fetched from memory all at once. */
bool range_table_add_all(range_table *table, const xh_range *ranges, size_t count);
/* Empties `from` into `to`. False when memory runs out. */
bool range_table_merge(range_table *to, range_table *from);
/* Moves the ranges to the front of `slots`, in order. Nothing may be added afterwards. */
void range_table_sort(range_table *table);
void range_table_deinit(range_table *table);

#endif
