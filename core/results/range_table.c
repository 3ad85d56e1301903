#include "results/range_table.h"

#include <string.h>
#include <xhost/kit/vector.h>

static bool resize(range_table *table, size_t capacity) {
  // Aligned, so that no slot lies across two cache lines.
  size_t size = capacity * sizeof(xh_range);
  range_table grown = {aligned_alloc(sizeof(xh_range), size), capacity, table->count};
  if (!grown.slots)
    return false;
  memset(grown.slots, 0, size);
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].count)
      *range_table_slot(&grown, &table->slots[i]) = table->slots[i];
  free(table->slots);
  *table = grown;
  return true;
}

bool range_table_grow(range_table *table) {
  return resize(table, table->capacity ? table->capacity * 2 : 1024);
}

bool range_table_add_all(range_table *table, const xh_range *ranges, size_t count) {
  for (size_t i = 0; table->slots && i < count; i++)
    __builtin_prefetch(&table->slots[range_table_home(table, &ranges[i])]);
  for (size_t i = 0; i < count; i++)
    if (!range_table_add(table, ranges[i]))
      return false;
  return true;
}

bool range_table_merge(range_table *to, range_table *from) {
  // Ranges in the order of their hashes would pile up in a smaller table.
  if (to->capacity < from->capacity) {
    range_table larger = *from;
    *from = *to;
    *to = larger;
  }
  for (size_t i = 0; i < from->capacity; i++)
    if (from->slots[i].count && !range_table_add(to, from->slots[i]))
      return false;
  range_table_deinit(from);
  return true;
}

static int compare_ranges(const void *left, const void *right) {
  const xh_range *a = left, *b = right;
  if (a->module != b->module)
    return XH_COMPARE(a->module, b->module);
  if (a->start != b->start)
    return XH_COMPARE(a->start, b->start);
  return a->end != b->end ? XH_COMPARE(a->end, b->end) : XH_COMPARE(a->flags, b->flags);
}

void range_table_sort(range_table *table) {
  size_t count = 0;
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].count)
      table->slots[count++] = table->slots[i];
  if (count)
    qsort(table->slots, count, sizeof *table->slots, compare_ranges);
}

void range_table_deinit(range_table *table) {
  free(table->slots);
  *table = (range_table){0};
}
