#include "calls.h"

static bool find_end(const members *found, int64_t *end) {
  const xh_feed *feed = found->names.feed;
  int64_t duration = found->numbers[MEMBER_DURATION];
  if (duration < 0) {
    feed->repair(feed, "negative_durations", "negative durations taken as 0", 1, found->place);
    duration = 0;
  }
  if (__builtin_add_overflow(found->numbers[MEMBER_TIME], duration, end) || *end == XH_NEVER)
    return xh_feed_refuse(feed, found->place, "the event ends too late for 63 bits of nanoseconds");
  return true;
}

static bool find_function(members *found, xh_slice_mark *mark) {
  const recent_function *named = &found->named;
  uint32_t ordinal = found->has_facts ? found->facts.ordinal : 0;
  if (mark->kind == XH_SLICE_INSTANT || (mark->kind == XH_SLICE_END && !named->name.size))
    return true;
  mark->function = named->function;
  return (named->function && !ordinal) ||
         label_function(&found->names, named->name, ordinal, &mark->function);
}

// A local id counts only in its process. The old S and F events have ids apart for each name.
static uint64_t async_key(const members *found, const xh_slice_mark *mark) {
  int64_t letter = found->numbers[MEMBER_PHASE];
  int64_t parts[] = {number_or(found, MEMBER_CATEGORY, 0),
                     number_or(found, MEMBER_SCOPE, 0),
                     number_or(found, MEMBER_ID, 0),
                     number_or(found, MEMBER_LOCAL_ID, 0),
                     has(found, MEMBER_LOCAL_ID) ? members_ids(found).process : 0,
                     letter == 'S' || letter == 'F' ? (int64_t)mark->function : 0};
  return xh_hash_bytes(parts, sizeof parts);
}

bool calls_take(call_reader *reader, item_kind kind, members *found) {
  const xh_feed *feed = found->names.feed;
  uint32_t thread;
  if (!members_check(found) ||
      (thread = xh_thread_number(&found->threads, members_ids(found))) == XH_NONE)
    return false;
  xh_slice_mark mark = {.time = found->numbers[MEMBER_TIME],
                        .end = XH_NEVER,
                        .place = found->place,
                        .thread = thread & 0xffffff,
                        .kind = xh_slice_kind_of_phase(found->numbers[MEMBER_PHASE]) & 0xf};
  // A whole call without a duration was still running when the file was written.
  if ((mark.kind == XH_SLICE_WHOLE && has(found, MEMBER_DURATION) && !find_end(found, &mark.end)) ||
      !find_function(found, &mark))
    return false;
  if ((found->has_facts || kind == ITEM_INSTANT) &&
      !xh_slice_facts_attach(members_facts(found), reader->slices, found->named.name, &mark))
    return false;
  if (mark.flags & XH_CALL_CLIPPED && mark.kind == XH_SLICE_END && reader->cuts_are_repairs)
    feed->repair(feed, "open_calls", "calls still open at the end", 1, mark.place);
  reader->call_events += kind != ITEM_INSTANT;
  return kind == ITEM_ASYNC
             ? xh_slices_add_async(reader->slices, &mark, async_key(found, &mark), XH_SLICE_SPAN)
             : xh_slices_add(reader->slices, &mark);
}
