/* Puts events in order of time, and those of one time in order of the file. It keeps a fixed number
 * in memory, and sorted runs of the rest in a temporary file. A zeroed sorter with its `feed` set
 * is empty. Every function reports its own failure. */
#ifndef SLICES_SORTER_H
#define SLICES_SORTER_H

#include "run_writer.h"

#include <xhost/kit/feed.h>

typedef struct sorted_run {
  xh_slice_mark first;
  const uint8_t *next; // up to `end`: what is in memory of the others, packed
  const uint8_t *end;
  uint8_t *window;
  uint64_t file_at; // up to `file_end`: what is not
  uint64_t file_end;
} sorted_run;

typedef struct sorter {
  const xh_feed *feed;
  mark_list recent;
  run_writer writer;
  uint8_t *windows;
  uint64_t spilled;
  XH_VECTOR(uint64_t) run_ends; // in the file
  XH_VECTOR(sorted_run) runs;   // after sorter_finish, a heap of those that have events left
} sorter;

static inline uint64_t sorter_count(const sorter *events) {
  return events->spilled + events->recent.count;
}

/* The event that was added as number `index`, or NULL if it has left memory. */
static inline xh_slice_mark *sorter_recall(sorter *events, uint64_t index) {
  return index < events->spilled ? NULL : &events->recent.items[index - events->spilled];
}

bool sorter_add(sorter *events, const xh_slice_mark *added);
bool sorter_finish(sorter *events);

/* After sorter_finish: the earliest event left, or NULL. */
static inline const xh_slice_mark *sorter_first(const sorter *events) {
  return events->runs.count ? &events->runs.items[0].first : NULL;
}

bool sorter_drop_first(sorter *events);
/* Brings back the events that were dropped. */
bool sorter_rewind(sorter *events);
void sorter_deinit(sorter *events);

#endif
