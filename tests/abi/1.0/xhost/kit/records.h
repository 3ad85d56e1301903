/* Gathers a source's records, so that the feed is called once a batch and not once a record. A
 * zeroed writer with its `feed` set is ready. Flush it before `read` returns. */
#ifndef XHOST_KIT_RECORDS_H
#define XHOST_KIT_RECORDS_H

#include <xhost/kit/feed.h>

XH_BEGIN_KIT

typedef struct xh_record_writer {
  const xh_feed *feed;
  xh_record *room;
  uint32_t count;
  uint32_t capacity;
  uint64_t total; /* of all records written, flushed or not */
} xh_record_writer;

static inline void xh_flush_records(xh_record_writer *writer) {
  if (writer->capacity)
    writer->feed->commit(writer->feed, writer->count);
  writer->count = writer->capacity = 0;
}

/* False if the input has failed. */
static inline bool xh_write_record(xh_record_writer *writer, xh_record record) {
  if (writer->count == writer->capacity) {
    xh_flush_records(writer);
    writer->room = writer->feed->reserve(writer->feed, XH_BATCH_SIZE, sizeof record);
    if (!writer->room)
      return false;
    writer->capacity = XH_BATCH_SIZE;
  }
  writer->room[writer->count++] = record;
  writer->total++;
  return true;
}

XH_END_KIT
#endif
