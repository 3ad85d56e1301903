#include "accountant/call_values.h"

static bool enter(held_values *held, xh_array values) {
  return XH_PUSH(held->starts, held->words.count) &&
         (values.count == 0 || detail_pack(&held->words, &(xh_detail){.values = values}));
}

static bool join(value_keeper *keeper, xh_array values, uint32_t flags) {
  XH_EACH (xh_value, value, values) {
    if (!XH_PUSH(keeper->joined, *value))
      return false;
    keeper->joined.items[keeper->joined.count - 1].flags |= flags;
  }
  return true;
}

static bool leave(value_keeper *keeper, held_values *held, xh_array at_exit, struct piece *piece) {
  size_t start = held->starts.items[--held->starts.count];
  xh_detail entry = {0};
  if (start < held->words.count)
    detail_unpack(held->words.items + start, &entry);
  held->words.count = start;
  keeper->joined.count = 0;
  if (!join(keeper, entry.values, 0) || !join(keeper, at_exit, XH_VALUE_AT_EXIT))
    return false;
  xh_array values = XH_VIEW(keeper->joined);
  return piece_keep_values(piece, &values) && XH_PUSH(piece->call_values, values);
}

bool value_keeper_take(value_keeper *keeper, const record_list *balanced, struct piece *piece) {
  piece->call_values.count = 0;
  for (size_t i = 0; i < balanced->count; i++) {
    const xh_record *record = &balanced->items[i];
    if (!XH_EXTEND(keeper->threads, (size_t)record->thread + 1))
      return false;
    held_values *held = &keeper->threads.items[record->thread];
    xh_array values = piece_values_of(piece, record);
    if ((xh_is_entry(record) && !enter(held, values)) ||
        (xh_is_exit(record) && held->starts.count && !leave(keeper, held, values, piece)))
      return false;
  }
  return true;
}

void value_keeper_deinit(value_keeper *keeper) {
  for (size_t i = 0; i < keeper->threads.count; i++) {
    free(keeper->threads.items[i].words.items);
    free(keeper->threads.items[i].starts.items);
  }
  free(keeper->threads.items);
  free(keeper->joined.items);
}
