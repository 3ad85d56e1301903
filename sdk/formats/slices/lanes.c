#include "lanes.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/heap.h>

// Lane 2 of thread 345 has the id 2000000345.
#define LANE_STEP UINT64_C(1000000000)

static uint32_t add_thread(xh_thread_table *threads, const xh_slice_mark *call, size_t ordinal) {
  if (ordinal == 1 && threads->threads.items[call->thread].is_first_lane)
    return call->thread;
  xh_thread_ids home = threads->threads.items[call->thread].ids, ids = home;
  for (uint64_t step = ordinal; ids.thread == home.thread || xh_thread_is_known(threads, ids);
       step++)
    ids.thread = (int64_t)((uint64_t)home.thread + step * LANE_STEP);
  const char *home_name = xh_name_of_thread(threads, home);
  char *name;
  int size = home_name ? asprintf(&name, "%.1000s, lane %zu", home_name, ordinal)
                       : asprintf(&name, "thread %" PRId64 ", lane %zu", home.thread, ordinal);
  if (size < 0) {
    (void)xh_feed_out_of_memory(threads->feed);
    return XH_NONE;
  }
  bool is_named = xh_name_thread(threads, ids, (xh_text){name, (size_t)size});
  free(name);
  return is_named ? xh_thread_number(threads, ids) : XH_NONE;
}

static bool is_free_sooner(const struct lane *left, const struct lane *right) {
  return left->busy_until < right->busy_until;
}

XH_DEFINE_HEAP(lanes, struct lane, is_free_sooner)

static uint32_t add_lane(lane_set *lanes, xh_thread_table *threads, const xh_slice_mark *call) {
  struct lane added = {call->end, add_thread(threads, call, lanes->count + 1)};
  if (added.thread == XH_NONE || !(XH_PUSH(*lanes, added) || xh_feed_no_memory(threads->feed)))
    return XH_NONE;
  lanes_raise(lanes->items, lanes->count - 1, added);
  return added.thread;
}

uint32_t lanes_take(lane_set *lanes, xh_thread_table *threads, const xh_slice_mark *call) {
  struct lane *heap = lanes->items;
  if (!lanes->count || heap[0].busy_until > call->time)
    return add_lane(lanes, threads, call);
  struct lane taken = {call->end, heap[0].thread};
  lanes_sink(heap, lanes->count, 0, taken);
  return taken.thread;
}
