#include "mappings.h"

#include <search.h>

// Those that overlap are equal.
static int by_address(const void *left_item, const void *right_item) {
  const mapping *left = left_item, *right = right_item;
  return left->end <= right->start ? -1 : left->start >= right->end;
}

static mapping *find_overlap(void *const *tree, const mapping *wanted) {
  mapping **found = tfind(wanted, tree, by_address);
  return found ? *found : NULL;
}

static bool insert(void **tree, mapping added) {
  if (added.start >= added.end)
    return true;
  mapping *copy = malloc(sizeof *copy);
  if (copy) {
    *copy = added;
    if (tsearch(copy, tree, by_address))
      return true;
  }
  free(copy);
  return false;
}

static bool cover(void **tree, mapping added) {
  for (mapping *hidden; (hidden = find_overlap(tree, &added));) {
    mapping below = *hidden, above = *hidden;
    tdelete(hidden, tree, by_address);
    free(hidden);
    below.end = added.start;
    above.offset += added.end - above.start;
    above.start = added.end;
    if (!insert(tree, below) || !insert(tree, above))
      return false;
  }
  return insert(tree, added);
}

bool mappings_add(mapping_table *table, int32_t process_id, mapping added) {
  uint32_t index = xh_map_number(&table->by_process, (uint32_t)process_id);
  table->last_found = NULL;
  table->count++;
  return index != XH_NONE && XH_EXTEND(table->trees, (size_t)index + 1) &&
         (added.start >= added.end ||
          (cover(&table->trees.items[index], added) && cover(&table->newest, added)));
}

const mapping *mappings_find(mapping_table *table, int32_t process_id, uint64_t address) {
  const mapping *found = table->last_found;
  if (found && table->last_process == process_id && address >= found->start && address < found->end)
    return found;
  mapping point = {.start = address, .end = address + 1};
  if (point.end == 0)
    return NULL;
  uint32_t index = xh_map_find(&table->by_process, (uint32_t)process_id);
  found = index == XH_NONE ? NULL : find_overlap(&table->trees.items[index], &point);
  // Another process's mapping may lie over some of this one's own, so it is not remembered.
  if (!found && index != XH_NONE)
    return find_overlap(&table->newest, &point);
  table->last_process = process_id;
  return table->last_found = found ? found : find_overlap(&table->newest, &point);
}

void mappings_deinit(mapping_table *table) {
  for (size_t i = 0; i < table->trees.count; i++)
    tdestroy(table->trees.items[i], free);
  tdestroy(table->newest, free);
  free(table->trees.items);
  xh_map_deinit(&table->by_process);
}
