#include "xray/window.h"

#include <xhost/kit/feed.h>

// Small enough to stay in the cache while it is decoded.
enum { READ_AHEAD = 1 << 16 };

const uint8_t *byte_window_view(byte_window *window, const xh_feed *feed, uint64_t offset,
                                size_t size, uint64_t horizon) {
  if (byte_window_holds(window, offset) >= size)
    return window->bytes.items + (offset - window->start);
  size_t wanted = horizon - offset < READ_AHEAD ? (size_t)(horizon - offset) : READ_AHEAD;
  if (wanted < size)
    wanted = size;
  window->bytes.count = 0;
  if (!XH_RESERVE(window->bytes, wanted)) {
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  int64_t got = feed->read_at(feed, offset, window->bytes.items, wanted);
  if (got < 0)
    return NULL;
  if ((uint64_t)got < size) {
    (void)xh_feed_fail(feed, offset, "the file became shorter while it was read");
    return NULL;
  }
  window->start = offset;
  window->bytes.count = (size_t)got;
  return window->bytes.items;
}

void byte_window_deinit(byte_window *window) {
  free(window->bytes.items);
  *window = (byte_window){0};
}
