#include "sorter.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

enum { RUN_EVENTS = 1 << 18, SMALLEST_WINDOW = 128, LARGEST_WINDOW = 2048 };

// Merges two sorted neighbours. Files are nearly in order, so most of both stays where it is.
static void merge(event *left, event *middle, const event *end, event *spare) {
  event *to = middle;
  while (to > left && to[-1].time > middle->time)
    to--;
  const event *spare_end = spare + (middle - to);
  memcpy(spare, to, (size_t)(middle - to) * sizeof *to);
  while (spare < spare_end)
    *to++ = middle < end && middle->time < spare->time ? *middle++ : *spare++;
}

// qsort is not stable, and takes as long as parsing does.
static bool sort_recent(sorter *events) {
  size_t count = events->recent.count;
  event *items = events->recent.items;
  if (!XH_RESERVE(events->spare, count))
    return xh_feed_no_memory(events->feed);
  for (size_t width = 1; width < count; width *= 2)
    for (size_t middle = width; middle < count; middle += 2 * width)
      if (items[middle - 1].time > items[middle].time)
        merge(items + middle - width, items + middle,
              items + (middle + width < count ? middle + width : count), events->spare.items);
  return true;
}

static bool fail_file(const sorter *events) {
  return xh_feed_refuse(events->feed, XH_NO_PLACE, XH_SCRATCH_FAILURE, xh_scratch_folder(),
                        strerror(errno));
}

static bool open_file(sorter *events) {
  int descriptor = xh_scratch_open();
  if (descriptor >= 0 && !(events->file = fdopen(descriptor, "w+")))
    close(descriptor);
  return events->file;
}

static bool spill(sorter *events) {
  size_t count = events->recent.count;
  if (!sort_recent(events))
    return false;
  if ((!events->file && !open_file(events)) ||
      fwrite(events->recent.items, sizeof(event), count, events->file) != count ||
      fflush(events->file) != 0)
    return fail_file(events);
  sorted_run run = {.file_at = events->spilled, .file_end = events->spilled + count};
  events->spilled += count;
  events->recent.count = 0;
  return XH_PUSH(events->runs, run) || xh_feed_no_memory(events->feed);
}

bool sorter_add(sorter *events, const event *added) {
  if (events->recent.count == RUN_EVENTS && !spill(events))
    return false;
  return XH_PUSH(events->recent, *added) || xh_feed_no_memory(events->feed);
}

static size_t window_size(const sorter *events) {
  size_t share = RUN_EVENTS / (size_t)(events->spilled / RUN_EVENTS + 1);
  return share < SMALLEST_WINDOW ? SMALLEST_WINDOW : share > LARGEST_WINDOW ? LARGEST_WINDOW : share;
}

static bool refill(const sorter *events, sorted_run *run) {
  size_t count = window_size(events);
  if (count > run->file_end - run->file_at)
    count = (size_t)(run->file_end - run->file_at);
  size_t size = count * sizeof(event);
  if (pread(fileno(events->file), run->window, size, (off_t)(run->file_at * sizeof(event))) !=
      (ssize_t)size)
    return fail_file(events);
  run->file_at += count;
  run->next = run->window;
  run->end = run->window + count;
  return true;
}

static bool comes_first(const sorted_run *left, const sorted_run *right) {
  return left->next->time != right->next->time ? left->next->time < right->next->time
                                               : left->next->place < right->next->place;
}

static void sift_down(sorter *events, size_t at) {
  sorted_run *runs = events->runs.items;
  for (size_t child; (child = 2 * at + 1) < events->runs.count; at = child) {
    child += child + 1 < events->runs.count && comes_first(&runs[child + 1], &runs[child]);
    if (!comes_first(&runs[child], &runs[at]))
      return;
    sorted_run moved = runs[at];
    runs[at] = runs[child];
    runs[child] = moved;
  }
}

bool sorter_finish(sorter *events) {
  if (!sort_recent(events))
    return false;
  size_t window = window_size(events);
  if (!XH_RESERVE(events->spare, events->runs.count * window))
    return xh_feed_no_memory(events->feed);
  for (size_t i = 0; i < events->runs.count; i++) {
    events->runs.items[i].window = events->spare.items + i * window;
    if (!refill(events, &events->runs.items[i]))
      return false;
  }
  event *recent = events->recent.items;
  if (events->recent.count &&
      !XH_PUSH(events->runs, (sorted_run){.next = recent, .end = recent + events->recent.count}))
    return xh_feed_no_memory(events->feed);
  for (size_t at = events->runs.count / 2; at-- > 0;)
    sift_down(events, at);
  return true;
}

bool sorter_drop_first(sorter *events) {
  sorted_run *run = &events->runs.items[0];
  if (++run->next == run->end) {
    if (run->file_at == run->file_end)
      *run = events->runs.items[--events->runs.count];
    else if (!refill(events, run))
      return false;
  }
  sift_down(events, 0);
  return true;
}

void sorter_deinit(sorter *events) {
  if (events->file)
    fclose(events->file);
  free(events->recent.items);
  free(events->spare.items);
  free(events->runs.items);
}
