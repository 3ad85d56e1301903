#include "sorter.h"

#include "packing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/heap.h>
#include <xhost/kit/scratch.h>

enum { RUN_EVENTS = 3 << 14, WINDOW_SIZE = 1 << 13 };

static bool fail_file(const sorter *events) {
  return xh_feed_refuse(events->feed, XH_NO_PLACE, XH_SCRATCH_FAILURE, xh_scratch_folder(),
                        strerror(errno));
}

// Waits for the run that is being written, if any.
static bool collect_run(sorter *events) {
  errno = run_writer_wait(&events->writer);
  if (errno)
    return errno == ENOMEM ? xh_feed_no_memory(events->feed) : fail_file(events);
  return !events->spilled || XH_PUSH(events->run_ends, events->writer.file_size) ||
         xh_feed_no_memory(events->feed);
}

bool sorter_add(sorter *events, const xh_slice_mark *added) {
  if (events->recent.count == RUN_EVENTS) {
    if (!collect_run(events))
      return false;
    events->spilled += RUN_EVENTS;
    run_writer_start(&events->writer, &events->recent, events->feed->wanted & XH_FEED_SPARE_CORE);
  }
  return XH_PUSH(events->recent, *added) || xh_feed_no_memory(events->feed);
}

static bool refill(const sorter *events, sorted_run *run) {
  size_t kept = (size_t)(run->end - run->next);
  size_t size = WINDOW_SIZE - kept;
  if (size > run->file_end - run->file_at)
    size = (size_t)(run->file_end - run->file_at);
  memmove(run->window, run->next, kept);
  if (pread(fileno(events->writer.file), run->window + kept, size, (off_t)run->file_at) !=
      (ssize_t)size)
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

XH_DEFINE_HEAP(runs, sorted_run, comes_first)

static void sift_down(sorter *events, size_t at) {
  if (events->runs.count > 1)
    runs_sink(events->runs.items, events->runs.count, at, events->runs.items[at]);
}

bool sorter_finish(sorter *events) {
  if (!collect_run(events))
    return false;
  // One window more, since unpacking looks past the end of an event.
  events->windows = calloc(events->run_ends.count + 1, WINDOW_SIZE);
  return events->windows && run_writer_pack(&events->writer, &events->recent)
             ? sorter_rewind(events)
             : xh_feed_no_memory(events->feed);
}

bool sorter_rewind(sorter *events) {
  const uint64_t *ends = events->run_ends.items;
  events->runs.count = 0;
  for (size_t i = 0; i < events->run_ends.count; i++) {
    sorted_run run = {.file_at = i ? ends[i - 1] : 0, .file_end = ends[i]};
    run.next = run.end = run.window = events->windows + i * WINDOW_SIZE;
    if (!XH_PUSH(events->runs, run))
      return xh_feed_no_memory(events->feed);
  }
  const uint8_t *packed = events->writer.packed.items;
  if (events->writer.packed.count &&
      !XH_PUSH(events->runs,
               (sorted_run){.next = packed, .end = packed + events->writer.packed.count}))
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
  run_writer_deinit(&events->writer);
  free(events->recent.items);
  free(events->windows);
  free(events->run_ends.items);
  free(events->runs.items);
}
