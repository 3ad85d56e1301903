#include "open_exits.h"

static bool is_open_exit(const xh_record *record) { return record->flags & XH_CALL_OPEN; }

static bool interrupts(const open_exits *held, const xh_record *record) {
  return is_open_exit(record) ||
         (record->thread < held->by_thread.count && held->by_thread.items[record->thread].count);
}

static bool hold(open_exits *held, xh_record exit) {
  exit.detail = 0; // gone with its batch
  return XH_EXTEND(held->by_thread, (size_t)exit.thread + 1) &&
         XH_PUSH(held->by_thread.items[exit.thread], exit);
}

bool write_without_last_exits(open_exits *held, const writer *format, void *state,
                              const conversion *job, const xh_batch *batch) {
  xh_batch part = {.size = sizeof part, .input = batch->input, .details = batch->details};
  xh_array records = batch->items;
  for (size_t first = 0, end = 0; first < records.count; first = end) {
    while (end < records.count && !interrupts(held, XH_AT(xh_record, records, end)))
      end++;
    const xh_record *record = XH_AT(xh_record, records, first);
    if (end > first) {
      part.items = xh_array_of(record, end - first, records.stride);
    } else if (is_open_exit(record)) {
      end++;
      if (!hold(held, *record))
        return false;
      continue;
    } else {
      held_exits *exits = &held->by_thread.items[record->thread];
      part.items = XH_VIEW(*exits);
      exits->count = 0;
    }
    if (!format->write(state, job, &part))
      return false;
  }
  return true;
}

void open_exits_deinit(open_exits *held) {
  for (size_t i = 0; i < held->by_thread.count; i++)
    free(held->by_thread.items[i].items);
  free(held->by_thread.items);
}
