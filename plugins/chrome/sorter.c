#include "sorter.h"

#include "packing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

enum { RUN_EVENTS = 1 << 16, WINDOW_SIZE = 1 << 13, SHORT_RUN = 32 };

static void sort_short_run(event *first, const event *end) {
  for (event *next = first + 1; next < end; next++) {
    event moved = *next, *to = next;
    for (; to > first && to[-1].time > moved.time; to--)
      *to = to[-1];
    *to = moved;
  }
}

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
  for (size_t from = 0; from < count; from += SHORT_RUN)
    sort_short_run(items + from, items + (from + SHORT_RUN < count ? from + SHORT_RUN : count));
  for (size_t width = SHORT_RUN; width < count; width *= 2)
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

static bool pack_recent(sorter *events) {
  if (!sort_recent(events))
    return false;
  const event start = {0};
  events->packed.count = 0;
  for (size_t i = 0; i < events->recent.count; i++) {
    if (!XH_RESERVE(events->packed, events->packed.count + LONGEST_PACKED_EVENT))
      return xh_feed_no_memory(events->feed);
    uint8_t *at = events->packed.items + events->packed.count;
    const event *next = &events->recent.items[i];
    events->packed.count += (size_t)(pack_event(at, next, i ? next - 1 : &start) - at);
  }
  return true;
}

static bool spill(sorter *events) {
  if (!pack_recent(events))
    return false;
  size_t size = events->packed.count;
  if ((!events->file && !open_file(events)) ||
      fwrite(events->packed.items, 1, size, events->file) != size || fflush(events->file) != 0)
    return fail_file(events);
  sorted_run run = {.file_at = events->file_size, .file_end = events->file_size + size};
  events->file_size += size;
  events->spilled += events->recent.count;
  events->recent.count = 0;
  return XH_PUSH(events->runs, run) || xh_feed_no_memory(events->feed);
}

bool sorter_add(sorter *events, const event *added) {
  if (events->recent.count == RUN_EVENTS && !spill(events))
    return false;
  return XH_PUSH(events->recent, *added) || xh_feed_no_memory(events->feed);
}

static bool refill(const sorter *events, sorted_run *run) {
  size_t kept = (size_t)(run->end - run->next);
  size_t size = WINDOW_SIZE - kept;
  if (size > run->file_end - run->file_at)
    size = (size_t)(run->file_end - run->file_at);
  memmove(run->window, run->next, kept);
  if (pread(fileno(events->file), run->window + kept, size, (off_t)run->file_at) != (ssize_t)size)
    return fail_file(events);
  run->file_at += size;
  run->next = run->window;
  run->end = run->window + kept + size;
  return true;
}

static bool step(const sorter *events, sorted_run *run) {
  if (run->end - run->next < LONGEST_PACKED_EVENT && run->file_at < run->file_end &&
      !refill(events, run))
    return false;
  run->next = unpack_event(run->next, &run->first);
  return true;
}

static bool comes_first(const sorted_run *left, const sorted_run *right) {
  return left->first.time != right->first.time ? left->first.time < right->first.time
                                               : left->first.place < right->first.place;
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
  if (!pack_recent(events))
    return false;
  size_t count = events->runs.count;
  // One more, since unpacking looks past the end of an event.
  if (count && !(events->windows = calloc(count + 1, WINDOW_SIZE)))
    return xh_feed_no_memory(events->feed);
  for (size_t i = 0; i < count; i++) {
    sorted_run *run = &events->runs.items[i];
    run->next = run->end = run->window = events->windows + i * WINDOW_SIZE;
  }
  const uint8_t *packed = events->packed.items;
  if (events->packed.count &&
      !XH_PUSH(events->runs, (sorted_run){.next = packed, .end = packed + events->packed.count}))
    return xh_feed_no_memory(events->feed);
  for (size_t i = 0; i < events->runs.count; i++)
    if (!step(events, &events->runs.items[i]))
      return false;
  for (size_t at = events->runs.count / 2; at-- > 0;)
    sift_down(events, at);
  return true;
}

bool sorter_drop_first(sorter *events) {
  sorted_run *run = &events->runs.items[0];
  if (run->next == run->end && run->file_at == run->file_end)
    *run = events->runs.items[--events->runs.count];
  else if (!step(events, run))
    return false;
  sift_down(events, 0);
  return true;
}

void sorter_deinit(sorter *events) {
  if (events->file)
    fclose(events->file);
  free(events->recent.items);
  free(events->spare.items);
  free(events->packed.items);
  free(events->windows);
  free(events->runs.items);
}
