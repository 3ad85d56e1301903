#include "spans.h"

// Among how many open calls with its key an end looks for its name.
enum { LONGEST_SEARCH = 256, SPARE_KEYS = 4096 };

static bool add_call(span_pairer *spans, xh_slice_mark call, const xh_slice_mark *end) {
  call.family = (uint32_t)xh_hash((uint64_t)call.end) | 1;
  call.end = end->time;
  call.flags |= end->flags;
  return outlet_join(spans->outlet, &call.detail, end->detail) && sorter_add(spans->calls, &call);
}

static bool is_named_alike(const xh_slice_mark *begin, const xh_slice_mark *end) {
  return !end->function || end->function == begin->function;
}

bool spans_add(span_pairer *spans, const xh_slice_mark *mark) {
  const xh_slice_mark *begin = spans->has_last_begin ? &spans->last_begin : NULL;
  spans->has_last_begin = mark->kind != XH_SLICE_END;
  if (begin && mark->kind == XH_SLICE_END && mark->end == begin->end && mark->time >= begin->time &&
      mark->thread == begin->thread && mark->function == begin->function)
    return add_call(spans, *begin, mark);
  if (begin && !sorter_add(&spans->marks, begin))
    return false;
  spans->last_begin = *mark;
  return spans->has_last_begin || sorter_add(&spans->marks, mark);
}

// The map cannot forget a key, so it is made anew when most of its keys are spent.
static bool forget_spent_keys(span_pairer *spans) {
  if (spans->innermost.count < 2 * spans->slots.count + SPARE_KEYS)
    return true;
  xh_map old = spans->innermost;
  spans->innermost = (xh_map){0};
  bool has_room = true;
  for (size_t i = 0; has_room && i < spans->slots.count; i++) {
    uint64_t key = (uint64_t)spans->slots.items[i].begin.end;
    has_room = xh_map_put(&spans->innermost, key, xh_map_find(&old, key));
  }
  xh_map_deinit(&old);
  return has_room;
}

static bool take_begin(span_pairer *spans, const xh_slice_mark *begin) {
  uint64_t key = (uint64_t)begin->end;
  uint32_t slot = spans->first_free;
  if (slot != XH_NONE)
    spans->first_free = spans->slots.items[slot].outer;
  else if (XH_PUSH(spans->slots, (open_span){0}))
    slot = (uint32_t)spans->slots.count - 1;
  else
    return xh_feed_no_memory(spans->marks.feed);
  spans->slots.items[slot] = (open_span){*begin, xh_map_find(&spans->innermost, key), true};
  return (xh_map_put(&spans->innermost, key, slot) && forget_spent_keys(spans)) ||
         xh_feed_no_memory(spans->marks.feed);
}

// The link to the innermost begin of that name, on the same thread if a named end has one there.
static uint32_t *find_begin(const span_pairer *spans, uint32_t *link, const xh_slice_mark *end) {
  uint32_t *innermost = link, *elsewhere = NULL;
  for (int i = 0; *link != XH_NONE && i < LONGEST_SEARCH; i++) {
    open_span *span = &spans->slots.items[*link];
    if (is_named_alike(&span->begin, end)) {
      if (span->begin.thread == end->thread || !end->function)
        return link;
      elsewhere = elsewhere ? elsewhere : link;
    }
    link = &span->outer;
  }
  return elsewhere ? elsewhere : innermost;
}

static bool take_end(span_pairer *spans, const xh_slice_mark *end) {
  uint32_t innermost = xh_map_find(&spans->innermost, (uint64_t)end->end);
  if (innermost == XH_NONE) {
    outlet_skip_exit(spans->outlet, end->place);
    return true;
  }
  uint32_t *link = find_begin(spans, &innermost, end), slot = *link;
  open_span *span = &spans->slots.items[slot];
  *link = span->outer;
  span->outer = spans->first_free;
  span->is_open = false;
  spans->first_free = slot;
  return (xh_map_put(&spans->innermost, (uint64_t)end->end, innermost) ||
          xh_feed_no_memory(spans->marks.feed)) &&
         add_call(spans, span->begin, end);
}

bool spans_finish(span_pairer *spans, int64_t last_time) {
  const xh_feed *feed = spans->marks.feed;
  spans->first_free = XH_NONE;
  if ((spans->has_last_begin && !sorter_add(&spans->marks, &spans->last_begin)) ||
      !sorter_finish(&spans->marks))
    return false;
  for (const xh_slice_mark *mark; (mark = sorter_first(&spans->marks));)
    if (!(mark->kind == XH_SLICE_END ? take_end : take_begin)(spans, mark) ||
        !sorter_drop_first(&spans->marks))
      return false;
  const xh_slice_mark no_end = {.time = last_time, .flags = XH_CALL_OPEN};
  for (size_t i = 0; i < spans->slots.count; i++) {
    open_span *span = &spans->slots.items[i];
    if (!span->is_open)
      continue;
    // In its thread, it would be the caller of all that follows.
    span->begin.kind = XH_SLICE_APART;
    feed->repair(feed, "open_calls", "calls still open at the end", 1, span->begin.place);
    if (!add_call(spans, span->begin, &no_end))
      return false;
  }
  return true;
}

void spans_deinit(span_pairer *spans) {
  sorter_deinit(&spans->marks);
  free(spans->slots.items);
  xh_map_deinit(&spans->innermost);
}
