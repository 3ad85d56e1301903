/* Where records leave for the host, with the details that were put aside for them. Every function
 * reports its own failure. */
#ifndef SLICES_OUTLET_H
#define SLICES_OUTLET_H

#include <xhost/formats/slices.h>
#include <xhost/kit/records.h>
#include <xhost/kit/stash.h>

struct outlet {
  xh_record_writer writer;
  xh_thread_table *threads;
  int64_t origin; // taken from all times, to make them positive
  xh_stash details;
  XH_VECTOR(char) bytes;
  XH_VECTOR(xh_value) values;
  XH_VECTOR(uint64_t) arguments;
};

bool outlet_keep(struct outlet *outlet, const xh_slice_detail *detail, uint32_t *handle);
/* Makes `*handle` that of its own values and those of `other`. Either may be 0. */
bool outlet_join(struct outlet *outlet, uint32_t *handle, uint32_t other);
/* Turns the handle in `record` into the host's. */
bool outlet_add_detail(struct outlet *outlet, xh_record *record);

/* The time, thread and detail of `record` are as in a mark. */
static inline bool outlet_put(struct outlet *outlet, xh_record record) {
  record.time -= (uint64_t)outlet->origin;
  record.thread = xh_thread_index(outlet->threads, record.thread);
  if (record.detail) {
    xh_record detailed = record; // so that the usual record need not leave its registers
    return outlet_add_detail(outlet, &detailed) && xh_write_record(&outlet->writer, detailed);
  }
  return xh_write_record(&outlet->writer, record);
}

/* The record of a mark at its time; for a whole call, the entry. */
static inline xh_record record_of(const xh_slice_mark *mark) {
  return (xh_record){.time = (uint64_t)mark->time,
                     .place = mark->place,
                     .function = mark->function,
                     .thread = mark->thread,
                     .detail = mark->detail,
                     .kind = mark->kind == XH_SLICE_END       ? XH_RECORD_EXIT
                             : mark->kind == XH_SLICE_INSTANT ? XH_RECORD_CUSTOM_EVENT
                                                              : XH_RECORD_ENTRY,
                     .flags = mark->kind <= XH_SLICE_END ? (uint8_t)mark->flags : 0};
}

static inline void outlet_skip_exit(const struct outlet *outlet, uint64_t place) {
  const xh_feed *feed = outlet->writer.feed;
  feed->repair(feed, "unmatched_exits", "exits skipped that match no call", 1, place);
}

void outlet_deinit(struct outlet *outlet);

#endif
