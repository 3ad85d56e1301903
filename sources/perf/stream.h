/* Cuts one file of a recording into records, and unpacks the compressed ones. */
#ifndef PERF_STREAM_H
#define PERF_STREAM_H

#include "perf/layout.h"

#include <xhost/source.h>
#include <zstd.h>

/* Where bytes come from: a file in the input directory, or else the input itself. */
typedef struct byte_source {
  const xh_feed *feed;
  char *member_path;
  bool is_big_endian;
  bool is_sequential; /* it can be read only once, from its start */
} byte_source;

/* As the feed's functions of these names: -1 after reporting why. */
int64_t byte_source_read_at(const byte_source *source, uint64_t offset, void *buffer, size_t size);
int64_t byte_source_length(const byte_source *source);

typedef struct byte_window {
  uint8_t *bytes;
  size_t start;
  size_t end;
} byte_window;

/* How much of a record's body is needed, given its first bytes. SIZE_MAX if that is all of it, or
 * if they do not tell. */
typedef size_t record_trimmer(const void *context, const perf_record *start);

/* Zero it, and set the fields above the gap. With a trimmer, the rest of a record may be left
 * unread, so the source must not be sequential. */
typedef struct record_stream {
  const byte_source *source;
  uint64_t offset; /* of the first byte that has not been fetched */
  uint64_t limit;
  bool counts_repairs;
  record_trimmer *trimmer;
  const void *trimmer_context;

  size_t fetched_in_a_row; /* bytes since some were left unread */
  byte_window stored;
  byte_window unpacked;
  ZSTD_DStream *decoder;
  ZSTD_inBuffer packed; /* points into `stored` */
  bool may_unpack_more;
  uint64_t unpacked_total;
  uint64_t place;
  bool is_damaged; /* it ended in stray bytes, from `place` on */
} record_stream;

/* XH_OK with a record that is valid until the next call, XH_DONE or XH_FAILED. Bytes that make no
 * record end the stream, since nothing marks where the next one starts. */
int32_t record_stream_next(record_stream *stream, perf_record *record);
void record_stream_deinit(record_stream *stream);

#endif
