#include "nesting.h"

// Times and durations are rounded one by one, so an overlap this small is none.
enum { ROUNDING_ERROR = 1, LONGEST_SEARCH = 4096 };

static bool is_clearly_after(int64_t time, int64_t other) {
  return time > other && (uint64_t)time - (uint64_t)other > ROUNDING_ERROR;
}

static bool no_memory(const struct nester *nester) {
  return xh_feed_no_memory(nester->outlet->writer.feed);
}

static inline bool emit(struct nester *nester, xh_record record) {
  nester->threads.items[record.thread].last_time = (int64_t)record.time;
  return nester->is_rehearsal || outlet_put(nester->outlet, record);
}

const running_call *nest_top(const struct nester *nester, uint32_t thread) {
  const thread_nest *nest = &nester->threads.items[thread];
  return nest->stack.count ? &nest->stack.items[nest->stack.count - 1] : NULL;
}

static void note_overlap(const struct nester *nester, uint64_t place) {
  const xh_feed *feed = nester->outlet->writer.feed;
  if (!nester->is_rehearsal)
    feed->repair(feed, "overlapping_calls", "calls that do not nest were made to fit", 1, place);
}

static bool displace(struct nester *nester, uint64_t place) {
  return xh_map_put(&nester->displaced, place, 0) || no_memory(nester);
}

// Takes the innermost call off the stack. If its end is known, it exits, at `time` or as soon after
// as its callees allow. Otherwise the host unwinds it, or finds it open.
static inline bool leave(struct nester *nester, uint32_t thread, int64_t time) {
  thread_nest *nest = &nester->threads.items[thread];
  const running_call *call = &nest->stack.items[--nest->stack.count];
  nest->begins -= call->is_begin;
  if (call->end == XH_NEVER)
    return true;
  time = time > nest->last_time ? time : nest->last_time;
  xh_record exit = {(uint64_t)time, call->place, call->function, thread, 0, 0,
                    XH_RECORD_EXIT, call->flags};
  if (is_clearly_after(time, call->end) || is_clearly_after(call->end, time)) {
    if (nester->is_rehearsal)
      return displace(nester, call->place);
    note_overlap(nester, call->place);
    exit.flags |= XH_CALL_UNWOUND;
  }
  return emit(nester, exit);
}

bool nest_advance(struct nester *nester, uint32_t thread, int64_t time, uint64_t place) {
  for (const running_call *top; (top = nest_top(nester, thread)) &&
                                (top->end < time || (top->end == time && top->place < place));)
    if (!leave(nester, thread, top->end))
      return false;
  return true;
}

static inline bool enter(struct nester *nester, const xh_slice_mark *mark, uint32_t thread,
                         int64_t end) {
  thread_nest *nest = &nester->threads.items[thread];
  const running_call *top = nest_top(nester, thread);
  running_call call = {mark->time,
                       end,
                       end,
                       mark->place,
                       mark->function,
                       mark->family,
                       (uint8_t)mark->flags,
                       mark->kind == XH_SLICE_BEGIN};
  if (mark->kind == XH_SLICE_SPAN)
    call.firm_end = top ? top->firm_end : XH_NEVER;
  nest->begins += call.is_begin;
  xh_record entry = record_of(mark);
  entry.thread = thread;
  return (XH_PUSH(nest->stack, call) || no_memory(nester)) && emit(nester, entry);
}

// Sets `*lane` to one whose running call is of the same family and holds this one, or to XH_NONE.
static bool find_family(struct nester *nester, const xh_slice_mark *call, uint32_t *lane) {
  *lane = xh_map_find(&nester->family_lanes, xh_pair_key(call->thread, call->family));
  if (*lane == XH_NONE)
    return true;
  if (!nest_advance(nester, *lane, call->time, UINT64_MAX))
    return false;
  const running_call *top = nest_top(nester, *lane);
  if (!top || top->family != call->family || top->end < call->end)
    *lane = XH_NONE;
  return true;
}

static bool move_to_lane(struct nester *nester, const xh_slice_mark *call, uint32_t lane) {
  if (nester->is_rehearsal)
    return displace(nester, call->place);
  if (lane == XH_NONE) {
    lane = lanes_take(&nester->threads.items[call->thread].lanes, nester->outlet->threads, call);
    if (lane == XH_NONE)
      return false;
    if (!XH_EXTEND(nester->threads, (size_t)lane + 1) ||
        !xh_map_put(&nester->family_lanes, xh_pair_key(call->thread, call->family), lane))
      return no_memory(nester);
    if (!nest_advance(nester, lane, call->time, UINT64_MAX))
      return false;
  }
  nester->laned_calls += call->kind != XH_SLICE_APART;
  return enter(nester, call, lane, call->end);
}

// The time by which a call must end to nest in its thread.
static int64_t limit_for(const struct nester *nester, const xh_slice_mark *call) {
  const running_call *top = nest_top(nester, call->thread);
  return !top ? XH_NEVER : call->kind == XH_SLICE_SPAN ? top->end : top->firm_end;
}

// A call follows its caller to a lane, unless a call in its thread holds it more closely.
static bool belongs_to_lane(const struct nester *nester, const xh_slice_mark *call, uint32_t lane) {
  const running_call *top = nest_top(nester, call->thread);
  return lane != XH_NONE && (!top || call->family || top->start <= nest_top(nester, lane)->start);
}

static bool take_whole(struct nester *nester, const xh_slice_mark *call) {
  uint32_t thread = call->thread, lane;
  if (!nest_advance(nester, thread, call->time, UINT64_MAX))
    return false;
  // In most files, all calls nest.
  const running_call *running = nest_top(nester, thread);
  if (!nester->family_lanes.count && !nester->displaced.count && call->kind == XH_SLICE_WHOLE &&
      running && call->end <= running->end && call->end <= running->firm_end)
    return enter(nester, call, thread, call->end);
  if (!find_family(nester, call, &lane))
    return false;
  if (call->kind == XH_SLICE_APART)
    return nester->is_rehearsal || move_to_lane(nester, call, lane);
  if (belongs_to_lane(nester, call, lane) ||
      xh_map_find(&nester->displaced, call->place) != XH_NONE)
    return move_to_lane(nester, call, lane);
  for (const running_call *top; (top = nest_top(nester, thread)) &&
                                is_clearly_after(call->end, top->end) &&
                                !is_clearly_after(top->end, call->time);)
    if (!leave(nester, thread, call->time))
      return false;
  int64_t limit = limit_for(nester, call);
  if (!is_clearly_after(call->end, limit))
    return enter(nester, call, thread, call->end < limit ? call->end : limit);
  if (call->end != XH_NEVER)
    return move_to_lane(nester, call, lane);
  xh_slice_mark unwound = *call;
  unwound.flags |= XH_CALL_UNWOUND;
  note_overlap(nester, call->place);
  return enter(nester, &unwound, thread, limit);
}

bool nest_take_last_callee(struct nester *nester, const xh_slice_mark *call) {
  return enter(nester, call, call->thread, call->end) && leave(nester, call->thread, call->end);
}

const running_call *nest_find_begin(const struct nester *nester, uint32_t thread,
                                    uint32_t function) {
  const thread_nest *nest = &nester->threads.items[thread];
  size_t lowest =
      function && nest->stack.count > LONGEST_SEARCH ? nest->stack.count - LONGEST_SEARCH : 0;
  for (size_t at = nest->stack.count; nest->begins && at-- > lowest;) {
    const running_call *call = &nest->stack.items[at];
    if (call->is_begin && (!function || call->function == function))
      return call;
  }
  return NULL;
}

static bool take_end(struct nester *nester, const xh_slice_mark *end) {
  uint32_t thread = end->thread;
  xh_record exit = record_of(end);
  if (!nest_advance(nester, thread, end->time, 0))
    return false;
  const running_call *begin = nest_find_begin(nester, thread, end->function);
  if (!begin && (begin = nest_find_begin(nester, thread, 0)))
    nester->renamed_ends += !nester->is_rehearsal;
  if (!begin && !nest_top(nester, thread))
    return emit(nester, exit);
  if (!begin) {
    if (!nester->is_rehearsal)
      outlet_skip_exit(nester->outlet, end->place);
    return true;
  }
  exit.function = begin->function;
  thread_nest *nest = &nester->threads.items[thread];
  for (size_t height = (size_t)(begin - nest->stack.items); nest->stack.count > height;) {
    int64_t own_end = nest_top(nester, thread)->end;
    if (!leave(nester, thread, own_end < end->time ? own_end : end->time))
      return false;
  }
  return emit(nester, exit);
}

bool nest_take(struct nester *nester, const xh_slice_mark *mark) {
  switch (mark->kind) {
  case XH_SLICE_BEGIN:
    // One that ends at once may lie within a call that ends now.
    return nest_advance(nester, mark->thread, mark->time,
                        mark->end == mark->time ? 0 : UINT64_MAX) &&
           enter(nester, mark, mark->thread, XH_NEVER);
  case XH_SLICE_END:
    return take_end(nester, mark);
  case XH_SLICE_INSTANT:
    return nest_advance(nester, mark->thread, mark->time, 0) && emit(nester, record_of(mark));
  default:
    return take_whole(nester, mark);
  }
}

bool nest_start(struct nester *nester) {
  return XH_EXTEND(nester->threads, nester->outlet->threads->threads.count) || no_memory(nester);
}

bool nest_finish(struct nester *nester) {
  for (uint32_t thread = 0; thread < nester->threads.count; thread++)
    for (const running_call *top; (top = nest_top(nester, thread));)
      if (!leave(nester, thread, top->end))
        return false;
  return true;
}

void nest_deinit(struct nester *nester) {
  for (size_t i = 0; i < nester->threads.count; i++) {
    free(nester->threads.items[i].stack.items);
    free(nester->threads.items[i].lanes.items);
  }
  free(nester->threads.items);
  xh_map_deinit(&nester->displaced);
  xh_map_deinit(&nester->family_lanes);
}
