#include "frames.h"

#include "task_file.h"

static void count_repair(const call_frames *frames, const char *name, const char *description) {
  frames->out.feed->repair(frames->out.feed, name, description, 1, frames->out.total + 1);
}

static bool abandon_top(call_frames *frames) {
  frame top = frames->stack.items[--frames->stack.count];
  if (!top.function)
    return true;
  // The parent's call counts. The child's copy, if it never returns, must not count again.
  if (!top.is_inherited)
    count_repair(frames, "abandoned_calls",
                 "calls without an exit ended by longjmp, exec or a gap");
  return frames_emit(frames, XH_RECORD_EXIT, frames->last_time, top.function, 0,
                     top.is_inherited ? XH_CALL_OPEN : XH_CALL_UNWOUND);
}

bool frames_set_height(call_frames *frames, size_t height) {
  while (frames->stack.count > height)
    if (!abandon_top(frames))
      return false;
  return XH_EXTEND(frames->stack, height) || xh_feed_no_memory(frames->out.feed);
}

bool frames_prepare_exit(call_frames *frames, size_t depth, frame exited, uint64_t time) {
  if (depth < frames->stack.count && frames->stack.items[depth].function == exited.function)
    return frames_set_height(frames, depth + 1);
  // After longjmp, setjmp returns a second time. That return began with the jump.
  uint64_t start =
      depth < frames->stack.count && frames->stack.items[depth].function && frames->last_time < time
          ? frames->last_time
          : time;
  if (!frames_set_height(frames, depth))
    return false;
  count_repair(frames, "supplied_entries", "exits without an entry were given one");
  return (XH_PUSH(frames->stack, exited) || xh_feed_no_memory(frames->out.feed)) &&
         frames_emit(frames, XH_RECORD_ENTRY, start, exited.function, 0, 0);
}

bool frames_note_fork(call_frames *frames, uint32_t process) {
  fork_point point = {.process = process, .time = frames->last_time};
  if (!XH_EXTEND(point.frames, frames->stack.count) || !XH_PUSH(frames->forks, point)) {
    free(point.frames.items);
    return xh_feed_no_memory(frames->out.feed);
  }
  for (size_t i = 0; i < point.frames.count; i++)
    point.frames.items[i] = frames->stack.items[i];
  return true;
}

static int compare_forks(const void *left_fork, const void *right_fork) {
  const fork_point *left = left_fork;
  const fork_point *right = right_fork;
  return left->process != right->process ? XH_COMPARE(left->process, right->process)
                                         : XH_COMPARE(left->time, right->time);
}

// How many forks come before `key` or with it.
static size_t count_forks_up_to(call_frames *frames, fork_point key) {
  size_t unsorted = frames->forks.count - frames->sorted_forks;
  if (unsorted)
    qsort(frames->forks.items + frames->sorted_forks, unsorted, sizeof key, compare_forks);
  frames->sorted_forks = frames->forks.count;
  size_t low = 0;
  for (size_t high = frames->forks.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (compare_forks(&frames->forks.items[middle], &key) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool frames_saw_fork(call_frames *frames, uint32_t parent, uint64_t fork_time) {
  size_t count = count_forks_up_to(frames, (fork_point){.process = parent, .time = fork_time});
  return count && frames->forks.items[count - 1].process == parent;
}

// The child notes the time, and by then its parent may have forked again from elsewhere.
static const frame_list *find_fork(call_frames *frames, uint32_t parent, uint64_t time,
                                   size_t height) {
  enum { LATER_FORKS = 64 };
  size_t count = count_forks_up_to(frames, (fork_point){.process = parent, .time = time});
  for (size_t back = 1; back <= count && back <= LATER_FORKS; back++) {
    const fork_point *point = &frames->forks.items[count - back];
    if (point->process == parent && point->frames.count % DEPTH_RANGE == height % DEPTH_RANGE)
      return &point->frames;
  }
  return NULL;
}

bool frames_inherit(call_frames *frames, uint32_t parent, uint64_t fork_time, size_t height,
                    uint64_t time) {
  const frame_list *inherited = find_fork(frames, parent, fork_time, height);
  for (size_t i = 0; inherited && i < inherited->count; i++) {
    frame copy = inherited->items[i];
    copy.is_inherited = true;
    if (!XH_PUSH(frames->stack, copy))
      return xh_feed_no_memory(frames->out.feed);
    if (copy.function && !frames_emit(frames, XH_RECORD_ENTRY, time, copy.function, 0, 0))
      return false;
  }
  return true;
}

void frames_deinit(call_frames *frames) {
  for (size_t i = 0; i < frames->forks.count; i++)
    free(frames->forks.items[i].frames.items);
  free(frames->forks.items);
  free(frames->stack.items);
}
