/* A view of part of an input, for formats whose records are unaligned and vary in size. A zeroed
 * window is empty. */
#ifndef XRAY_WINDOW_H
#define XRAY_WINDOW_H

#include <xhost/kit/vector.h>
#include <xhost/source.h>

typedef struct byte_window {
  XH_VECTOR(uint8_t) bytes;
  uint64_t start; /* the offset of the first of them */
} byte_window;

/* How many bytes from `offset` on are at hand. */
static inline size_t byte_window_holds(const byte_window *window, uint64_t offset) {
  uint64_t skipped = offset - window->start;
  return skipped < window->bytes.count ? window->bytes.count - (size_t)skipped : 0;
}

/* The `size` bytes at `offset`, valid until the next call. They must lie within the input, and so
 * must `horizon`, which reading ahead does not pass. NULL if the input has failed. */
const uint8_t *byte_window_view(byte_window *window, const xh_feed *feed, uint64_t offset,
                                size_t size, uint64_t horizon);

void byte_window_deinit(byte_window *window);

/* Counts a buffer that holds less than its header says, and whose whole records end at `place`. */
static inline void xray_count_cut_buffer(const xh_feed *feed, uint64_t place) {
  feed->repair(feed, "cut_buffers", "buffers cut short", 1, place);
}

#endif
