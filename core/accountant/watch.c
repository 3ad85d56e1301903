#include "accountant/watch.h"

enum { WATCHED = 1 << 14 };

bool watch_wants_calls(const struct watch *watch) { return watch->first_calls.count < WATCHED; }

bool watch_take(struct watch *watch, const record_list *records, const call_list *calls,
                const struct pairer *pairer) {
  for (size_t i = 0; i < records->count && watch->first_records.count < WATCHED; i++)
    if (!XH_PUSH(watch->first_records, records->items[i]))
      return false;
  for (size_t i = 0; i < calls->count && watch->first_calls.count < WATCHED; i++)
    if (!XH_PUSH(watch->first_calls, calls->items[i]))
      return false;
  uint64_t total = pairer->damage[DAMAGE_UNWOUND].count + pairer->damage[DAMAGE_OPEN].count;
  for (size_t i = 0; i < calls->count && watch->exitless_total < total; i++) {
    const xh_call *call = &calls->items[i];
    if (!(call->flags & (XH_CALL_UNWOUND | XH_CALL_OPEN)))
      continue;
    if (!XH_EXTEND(watch->exitless_calls, (size_t)call->thread + 1))
      return false;
    watch->exitless_calls.items[call->thread]++;
    watch->exitless_total++;
  }
  return true;
}

xh_review watch_review(const struct watch *watch) {
  return (xh_review){.size = sizeof(xh_review),
                     .first_records = XH_VIEW(watch->first_records),
                     .first_calls = XH_VIEW(watch->first_calls),
                     .exitless_calls = XH_VIEW(watch->exitless_calls)};
}

void watch_deinit(struct watch *watch) {
  free(watch->first_records.items);
  free(watch->first_calls.items);
  free(watch->exitless_calls.items);
  *watch = (struct watch){0};
}
