#include "run_writer.h"

#include "packing.h"

#include <errno.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

enum { SHORT_RUN = 32 };

static void sort_short_run(xh_slice_mark *first, const xh_slice_mark *end) {
  for (xh_slice_mark *next = first + 1; next < end; next++) {
    xh_slice_mark moved = *next, *to = next;
    for (; to > first && to[-1].time > moved.time; to--)
      *to = to[-1];
    *to = moved;
  }
}

// Merges two sorted neighbours. Files are nearly in order, so most of both stays where it is.
static void merge(xh_slice_mark *left, xh_slice_mark *middle, const xh_slice_mark *end,
                  xh_slice_mark *spare) {
  xh_slice_mark *to = middle;
  while (to > left && to[-1].time > middle->time)
    to--;
  const xh_slice_mark *spare_end = spare + (middle - to);
  memcpy(spare, to, (size_t)(middle - to) * sizeof *to);
  while (spare < spare_end)
    *to++ = middle < end && middle->time < spare->time ? *middle++ : *spare++;
}

// qsort is not stable, and takes as long as parsing does.
static bool sort_events(run_writer *writer) {
  size_t count = writer->events.count;
  xh_slice_mark *items = writer->events.items;
  if (!XH_RESERVE(writer->spare, count))
    return false;
  for (size_t from = 0; from < count; from += SHORT_RUN)
    sort_short_run(items + from, items + (from + SHORT_RUN < count ? from + SHORT_RUN : count));
  for (size_t width = SHORT_RUN; width < count; width *= 2)
    for (size_t middle = width; middle < count; middle += 2 * width)
      if (items[middle - 1].time > items[middle].time)
        merge(items + middle - width, items + middle,
              items + (middle + width < count ? middle + width : count), writer->spare.items);
  return true;
}

static bool pack_events(run_writer *writer) {
  if (!sort_events(writer))
    return false;
  const xh_slice_mark start = {0};
  const xh_slice_mark *first = writer->events.items;
  size_t size = 0; // not in the writer, whose neighbours the parser is changing
  for (size_t i = 0, count = writer->events.count; i < count; i++) {
    if (!XH_RESERVE(writer->packed, size + LONGEST_PACKED_EVENT))
      return false;
    uint8_t *at = writer->packed.items + size;
    size += (size_t)(pack_event(at, &first[i], i ? &first[i - 1] : &start) - at);
  }
  writer->packed.count = size;
  return true;
}

static bool open_file(run_writer *writer) {
  int descriptor = xh_scratch_open();
  if (descriptor >= 0 && !(writer->file = fdopen(descriptor, "w+")))
    close(descriptor);
  return writer->file;
}

static void *write_run(void *context) {
  run_writer *writer = context;
  if (!pack_events(writer))
    writer->error_number = ENOMEM;
  else if ((!writer->file && !open_file(writer)) ||
           fwrite(writer->packed.items, 1, writer->packed.count, writer->file) !=
               writer->packed.count ||
           fflush(writer->file) != 0)
    writer->error_number = errno;
  else
    writer->file_size += writer->packed.count;
  return NULL;
}

static void take_events(run_writer *writer, mark_list *events) {
  mark_list used = writer->events;
  writer->events = *events;
  *events = used;
  events->count = 0;
}

void run_writer_start(run_writer *writer, mark_list *events, bool may_use_thread) {
  take_events(writer, events);
  writer->has_thread =
      may_use_thread && pthread_create(&writer->thread, NULL, write_run, writer) == 0;
  if (!writer->has_thread)
    write_run(writer);
}

bool run_writer_pack(run_writer *writer, mark_list *events) {
  take_events(writer, events);
  return pack_events(writer);
}

int run_writer_wait(run_writer *writer) {
  if (writer->has_thread)
    pthread_join(writer->thread, NULL);
  writer->has_thread = false;
  return writer->error_number;
}

void run_writer_deinit(run_writer *writer) {
  run_writer_wait(writer);
  if (writer->file)
    fclose(writer->file);
  free(writer->events.items);
  free(writer->spare.items);
  free(writer->packed.items);
}
