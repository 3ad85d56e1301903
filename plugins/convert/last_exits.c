#include "last_exits.h"

typedef struct thread_ending {
  XH_VECTOR(xh_record) exits;
  uint64_t last_time; // of its last entry or exit
} thread_ending;

// A format that can mark an exit leaves out only what a reader would supply just so.
static bool may_go_unwritten(const writer *format, const conversion *job,
                             const thread_ending *ending, const xh_record *record) {
  if (!(record->flags & XH_CALL_PARTIAL) || !xh_is_exit(record))
    return false;
  return format->partial_ends == ENDS_LEFT_OUT ||
         (record->flags & XH_CALL_OPEN && (record->time == ending->last_time || job->is_like_llvm));
}

static bool write_some(const writer *format, void *state, const conversion *job,
                       const xh_batch *batch, xh_array records) {
  xh_batch part = {
      .size = sizeof part, .input = batch->input, .items = records, .details = batch->details};
  return !records.count || format->write(state, job, &part);
}

bool write_without_last_exits(last_exits *held, const writer *format, void *state,
                              const conversion *job, const xh_batch *batch) {
  xh_array records = batch->items;
  size_t first = 0; // that is neither written nor held
  for (size_t at = 0; at < records.count; at++) {
    const xh_record *record = XH_AT(xh_record, records, at);
    if (!XH_EXTEND(held->by_thread, (size_t)record->thread + 1))
      return false;
    thread_ending *ending = &held->by_thread.items[record->thread];
    bool is_held = may_go_unwritten(format, job, ending, record);
    if (!is_event(record))
      ending->last_time = record->time;
    if (!is_held && !ending->exits.count)
      continue;
    if (!write_some(format, state, job, batch,
                    xh_array_of(xh_item(records, first), at - first, records.stride)))
      return false;
    first = at + is_held;
    if (is_held ? !XH_PUSH(ending->exits, *record)
                : !write_some(format, state, job, batch, XH_VIEW(ending->exits)))
      return false;
    if (is_held)
      ending->exits.items[ending->exits.count - 1].detail = 0; // gone with its batch
    else
      ending->exits.count = 0;
  }
  return write_some(format, state, job, batch,
                    xh_array_of(xh_item(records, first), records.count - first, records.stride));
}

void last_exits_deinit(last_exits *held) {
  for (size_t i = 0; i < held->by_thread.count; i++)
    free(held->by_thread.items[i].exits.items);
  free(held->by_thread.items);
}
