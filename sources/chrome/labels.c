#include "labels.h"

#include <xhost/formats/slice_facts.h>

bool label_function(labels *table, xh_text name, uint32_t ordinal, uint32_t *function) {
  uint32_t number = xh_strings_number(&table->function_names, name.bytes, name.size);
  if (number == XH_NONE)
    return xh_feed_no_memory(table->feed);
  name = table->function_names.texts.items[number];
  uint64_t key = xh_pair_key(ordinal, number);
  *function = xh_map_find(&table->functions, key);
  if (*function == XH_NONE) {
    *function = xh_slice_function(table->feed, name.bytes, ordinal);
    if (!xh_map_put(&table->functions, key, *function))
      return xh_feed_no_memory(table->feed);
  }
  if (ordinal == 0)
    *recent_slot(table, name) = (recent_function){name, *function};
  return *function;
}

void labels_deinit(labels *table) {
  xh_strings_deinit(&table->function_names);
  xh_map_deinit(&table->functions);
}
