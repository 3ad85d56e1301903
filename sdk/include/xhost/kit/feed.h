/* Short forms of the feed's functions, for sources. */
#ifndef XHOST_KIT_FEED_H
#define XHOST_KIT_FEED_H

#include <stdbool.h>
#include <xhost/source.h>

XH_BEGIN_KIT

XH_PRINTF(4, 5)
void xh_feed_report(const xh_feed *feed, uint32_t level, uint64_t place, const char *format, ...);
XH_PRINTF(3, 4) void xh_feed_fact(const xh_feed *feed, const char *key, const char *format, ...);

/* Each reports an error and is the status to return. */
#define xh_feed_fail(feed, place, ...)                                                             \
  (xh_feed_report((feed), XH_ERROR, (place), __VA_ARGS__), XH_FAILED)
#define xh_feed_out_of_memory(feed) xh_feed_fail((feed), XH_NO_PLACE, "out of memory")

/* The same for functions that return a bool: each is false. */
#define xh_feed_refuse(feed, place, ...) (xh_feed_fail((feed), (place), __VA_ARGS__) == XH_OK)
#define xh_feed_no_memory(feed) (xh_feed_out_of_memory(feed) == XH_OK)

/* Counts bytes that make no whole record, under the name that all sources share. */
static inline void xh_feed_stray_bytes(const xh_feed *feed, uint64_t count, uint64_t place) {
  feed->repair(feed, "stray_bytes", "stray bytes skipped", count, place);
}

/* Likewise for a file that ends inside an event. `place` is where the whole ones end. */
static inline void xh_feed_cut_file(const xh_feed *feed, uint64_t place) {
  feed->repair(feed, "cut_files", "files cut short, read to the last whole event", 1, place);
}

/* Memory to read a file into; free it. On AMD's Zen 3 the kernel fills what malloc returns, which
 * lies just past the start of a page, at a third of the speed. */
void *xh_read_buffer(size_t size);

/* Passes on one record. False if the input has failed. */
static inline bool xh_feed_record(const xh_feed *feed, const xh_record *record) {
  xh_record *room = feed->reserve(feed, 1, sizeof *record);
  if (!room)
    return false;
  *room = *record;
  feed->commit(feed, 1);
  return true;
}

XH_END_KIT
#endif
