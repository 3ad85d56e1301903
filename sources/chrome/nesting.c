#include "nesting.h"

// Times and durations are rounded one by one, so an overlap this small is no damage.
enum { ROUNDING_ERROR = 1 };

static inline bool emit(nester *nest, uint32_t thread, uint8_t kind, int64_t time,
                        running_call call) {
  return xh_write_record(&nest->out, (xh_record){.time = (uint64_t)time - (uint64_t)nest->origin,
                                                 .place = call.place,
                                                 .function = call.function,
                                                 .thread = thread,
                                                 .kind = kind,
                                                 .flags = kind == XH_RECORD_EXIT ? call.flags : 0});
}

static running_call call_of(const event *from) {
  bool is_whole = from->phase == PHASE_WHOLE;
  int64_t end = is_whole ? from->end : NEVER;
  return (running_call){end, end, from->place, from->function, from->flags, is_whole};
}

bool nest_as_is(nester *nest, const event *passed) {
  return emit(nest, passed->thread, passed->phase == PHASE_END ? XH_RECORD_EXIT : XH_RECORD_ENTRY,
              passed->time, call_of(passed));
}

static running_call *top_of(const nester *nest, uint32_t thread) {
  const thread_nest *state = &nest->threads.items[thread];
  return state->stack.count ? &state->stack.items[state->stack.count - 1] : NULL;
}

// The distance from one time to a later one.
static uint64_t span(int64_t from, int64_t to) { return (uint64_t)to - (uint64_t)from; }

// Ends the innermost call at `time`, which is a repair if that is before its own end.
static bool leave(nester *nest, uint32_t thread, int64_t time) {
  const xh_feed *feed = nest->out.feed;
  thread_nest *state = &nest->threads.items[thread];
  running_call call = state->stack.items[--state->stack.count];
  if (span(time, call.end) > ROUNDING_ERROR) {
    feed->repair(feed, "overlapping_calls", "calls that do not nest were shortened", 1, call.place);
    call.flags |= XH_CALL_UNWOUND;
  }
  return emit(nest, thread, XH_RECORD_EXIT, time, call);
}

// Ends the innermost call at its limit.
static bool expire(nester *nest, uint32_t thread, int64_t *begin_depth) {
  thread_nest *state = &nest->threads.items[thread];
  const running_call *top = top_of(nest, thread);
  if (!top->is_whole && !XH_PUSH(state->cut_calls, (cut_call){(*begin_depth)--, top->function}))
    return xh_feed_no_memory(nest->out.feed);
  return leave(nest, thread, top->limit);
}

static void reverse(cut_call *calls, size_t from, size_t to) {
  for (; from + 1 < to; from++, to--) {
    cut_call moved = calls[from];
    calls[from] = calls[to - 1];
    calls[to - 1] = moved;
  }
}

// Ends the calls that are over before `time`, and of those that end at `time`, all that stand in
// the file before `place`.
static bool advance(nester *nest, uint32_t thread, int64_t time, uint64_t place) {
  thread_nest *state = &nest->threads.items[thread];
  size_t cut_before = state->cut_calls.count;
  int64_t begin_depth = state->begin_depth;
  for (const running_call *top; (top = top_of(nest, thread)) && top->limit != NEVER &&
                                (top->limit < time || (top->limit == time && top->place < place));)
    if (!expire(nest, thread, &begin_depth))
      return false;
  reverse(state->cut_calls.items, cut_before, state->cut_calls.count);
  return true;
}

static bool enter(nester *nest, const event *entered) {
  thread_nest *state = &nest->threads.items[entered->thread];
  running_call call = call_of(entered);
  size_t height = state->stack.count;
  if (height && state->stack.items[height - 1].limit < call.limit)
    call.limit = state->stack.items[height - 1].limit;
  if ((height || call.is_whole) && !XH_PUSH(state->stack, call))
    return xh_feed_no_memory(nest->out.feed);
  return emit(nest, entered->thread, XH_RECORD_ENTRY, entered->time, call);
}

// A call that reaches out of the running one is its callee or its successor, whichever loses less.
static bool take_whole(nester *nest, const event *whole) {
  for (;;) {
    if (!advance(nest, whole->thread, whole->time, UINT64_MAX))
      return false;
    if (!nest->threads.items[whole->thread].stack.count)
      return enter(nest, whole);
    const running_call *top = top_of(nest, whole->thread);
    if (!top->is_whole || whole->end <= top->limit || whole->end == NEVER ||
        span(whole->time, top->limit) >= span(top->limit, whole->end))
      return enter(nest, whole);
    if (!leave(nest, whole->thread, whole->time))
      return false;
  }
}

static bool take_begin(nester *nest, const event *begin) {
  // One that ends at once may lie within a call that ends now.
  if (!advance(nest, begin->thread, begin->time, begin->end == begin->time ? 0 : UINT64_MAX))
    return false;
  nest->threads.items[begin->thread].begin_depth++;
  return enter(nest, begin);
}

static bool ends_cut_call(thread_nest *state, const event *end, int64_t depth) {
  if (!state->cut_calls.count || state->cut_calls.items[state->cut_calls.count - 1].depth != depth)
    return false;
  cut_call cut = state->cut_calls.items[--state->cut_calls.count];
  return !end->function || end->function == cut.function;
}

static bool take_end(nester *nest, const event *end) {
  thread_nest *state = &nest->threads.items[end->thread];
  if (!advance(nest, end->thread, end->time, 0))
    return false;
  bool has_begin = state->begin_depth > 0;
  if (ends_cut_call(state, end, has_begin ? state->begin_depth-- : 0))
    return true;
  const running_call *top = top_of(nest, end->thread);
  if (top && !has_begin) {
    nest->out.feed->repair(nest->out.feed, "unmatched_exits", "exits skipped that match no call", 1,
                           end->place);
    return true;
  }
  for (; top && top->is_whole; top = top_of(nest, end->thread))
    if (!leave(nest, end->thread, end->time))
      return false;
  running_call ended = call_of(end);
  if (top) {
    ended.function = top->function;
    state->stack.count--;
  }
  return emit(nest, end->thread, XH_RECORD_EXIT, end->time, ended);
}

static bool take(nester *nest, const event *taken) {
  return taken->phase == PHASE_WHOLE   ? take_whole(nest, taken)
         : taken->phase == PHASE_BEGIN ? take_begin(nest, taken)
                                       : take_end(nest, taken);
}

// By thread; then B and E in order of the file; then X, outermost first.
static int compare_in_moment(const void *left_event, const void *right_event, void *context) {
  const event *left = left_event;
  const event *right = right_event;
  const nester *nest = context;
  bool is_whole = left->phase == PHASE_WHOLE;
  if (left->thread != right->thread)
    return XH_COMPARE(left->thread, right->thread);
  if (is_whole != (right->phase == PHASE_WHOLE))
    return is_whole ? 1 : -1;
  if (is_whole && left->end != right->end)
    return XH_COMPARE(right->end, left->end);
  bool is_reversed = is_whole && nest->lists_callees_first && left->end != left->time;
  return is_reversed ? XH_COMPARE(right->place, left->place)
                     : XH_COMPARE(left->place, right->place);
}

// Where callees come first in the file, one of no length that is listed before a call that ends now
// belongs to that call. Takes those out of the events from `whole` to `*end`.
static bool take_last_callees(nester *nest, event *whole, event **end) {
  event *kept = whole;
  for (; whole < *end; whole++) {
    const running_call *top = NULL;
    if (whole->end == whole->time) {
      if (!advance(nest, whole->thread, whole->time, whole->place))
        return false;
      top = top_of(nest, whole->thread);
    }
    if (!top || top->limit != whole->time)
      *kept++ = *whole;
    else if (!enter(nest, whole) || !leave(nest, whole->thread, whole->time))
      return false;
  }
  *end = kept;
  return true;
}

// One thread's events of one time, as compare_in_moment orders them.
static bool take_tied(nester *nest, event *first, event *end) {
  event *first_whole = first;
  while (first_whole < end && first_whole->phase != PHASE_WHOLE)
    first_whole++;
  if (nest->lists_callees_first && !take_last_callees(nest, first_whole, &end))
    return false;
  const event *whole = first_whole;
  for (const event *mark = first; mark < first_whole; mark++) {
    bool is_lasting = mark->phase == PHASE_BEGIN && mark->end != mark->time;
    for (; is_lasting && whole < end && whole->end > mark->end; whole++)
      if (!take(nest, whole))
        return false;
    if (!take(nest, mark))
      return false;
  }
  for (; whole < end; whole++)
    if (!take(nest, whole))
      return false;
  return true;
}

bool nest_moment(nester *nest, event *events, size_t count) {
  bool has_whole = false;
  for (size_t i = 0; i < count; i++) {
    has_whole |= events[i].phase == PHASE_WHOLE;
    if (!XH_EXTEND(nest->threads, (size_t)events[i].thread + 1))
      return xh_feed_no_memory(nest->out.feed);
  }
  // Most events have their time to themselves.
  if (count == 1 && events->end != events->time)
    return take(nest, events);
  if (has_whole && count > 1)
    qsort_r(events, count, sizeof *events, compare_in_moment, nest);
  for (size_t from = 0, to = 0; from < count; from = to) {
    while (to < count && events[to].thread == events[from].thread)
      to++;
    if (!take_tied(nest, events + from, events + to))
      return false;
  }
  return true;
}

bool nest_finish(nester *nest) {
  for (uint32_t thread = 0; thread < nest->threads.count; thread++)
    if (!advance(nest, thread, NEVER, 0))
      return false;
  return true;
}

void nest_deinit(nester *nest) {
  for (size_t i = 0; i < nest->threads.count; i++) {
    free(nest->threads.items[i].stack.items);
    free(nest->threads.items[i].cut_calls.items);
  }
  free(nest->threads.items);
}
