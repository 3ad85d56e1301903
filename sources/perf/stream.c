#include "perf/stream.h"

#include "base/descriptor.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/kit/feed.h>
#include <zstd_errors.h>

enum {
  WINDOW_SIZE = 1 << 17, // twice the largest record
  SMALLEST_FETCH = 384,  // holds the start of most samples
  HIGHEST_TYPE = 0xffff, // far above any that perf has; text and noise exceed it
};

static int64_t fail_to_read(const byte_source *source) {
  return xh_feed_fail(source->feed, XH_NO_PLACE, "cannot read %s: %s", source->member_path,
                      strerror(errno));
}

// A directory has a file for each CPU, which may be more than a process can keep open.
static int64_t read_member(const byte_source *source, uint64_t offset, void *buffer, size_t size) {
  int file = open(source->member_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return fail_to_read(source);
  int64_t count = descriptor_read(file, offset, buffer, size);
  if (count < 0)
    count = fail_to_read(source);
  close(file);
  return count;
}

int64_t byte_source_read_at(const byte_source *source, uint64_t offset, void *buffer, size_t size) {
  const xh_feed *feed = source->feed;
  if (source->member_path)
    return read_member(source, offset, buffer, size);
  return source->is_sequential ? feed->read(feed, buffer, size)
                               : feed->read_at(feed, offset, buffer, size);
}

int64_t byte_source_length(const byte_source *source) {
  if (!source->member_path)
    return source->feed->length(source->feed);
  struct stat status;
  return stat(source->member_path, &status) == 0 ? status.st_size : fail_to_read(source);
}

static size_t held(const byte_window *window) { return window->end - window->start; }

static bool make_room(byte_window *window) {
  if (!window->bytes)
    return (window->bytes = malloc(WINDOW_SIZE)) != NULL;
  memmove(window->bytes, window->bytes + window->start, held(window));
  window->end = held(window);
  window->start = 0;
  return true;
}

static int32_t fetch(record_stream *stream) {
  byte_window *window = &stream->stored;
  if (stream->offset >= stream->limit)
    return XH_DONE;
  if (!make_room(window))
    return xh_feed_out_of_memory(stream->source->feed);
  size_t size = WINDOW_SIZE - window->end;
  if (stream->trimmer && size > SMALLEST_FETCH + stream->fetched_in_a_row)
    size = SMALLEST_FETCH + stream->fetched_in_a_row;
  if (size > stream->limit - stream->offset)
    size = (size_t)(stream->limit - stream->offset);
  int64_t count =
      byte_source_read_at(stream->source, stream->offset, window->bytes + window->end, size);
  if (count < 0)
    return XH_FAILED;
  window->end += (size_t)count;
  if (stream->fetched_in_a_row < WINDOW_SIZE)
    stream->fetched_in_a_row += (size_t)count;
  stream->offset += (uint64_t)count;
  return count ? XH_OK : XH_DONE;
}

static uint64_t position(const record_stream *stream) {
  return stream->offset - held(&stream->stored);
}

// XH_DONE if the stream ends first.
static int32_t skip(record_stream *stream, uint64_t size) {
  while (size > held(&stream->stored)) {
    size -= held(&stream->stored);
    stream->stored.start = stream->stored.end;
    int32_t status = fetch(stream);
    if (status != XH_OK)
      return status;
  }
  stream->stored.start += (size_t)size;
  return XH_OK;
}

// Ends the stream. All from `place` on is of no use.
static int32_t finish_at(record_stream *stream, uint64_t place) {
  if (skip(stream, UINT64_MAX) == XH_FAILED)
    return XH_FAILED;
  uint64_t stray = stream->offset - place;
  if (!stray && held(&stream->unpacked)) {
    stray = held(&stream->unpacked);
    place = stream->place;
  }
  stream->place = place;
  stream->is_damaged = stray > 0;
  if (stray && stream->counts_repairs)
    xh_feed_stray_bytes(stream->source->feed, stray, place);
  return XH_DONE;
}

typedef enum framing { WHOLE, INCOMPLETE, NO_RECORD } framing;

static inline framing take_record(byte_window *window, bool is_big_endian, perf_record *record) {
  if (held(window) < RECORD_HEADER_SIZE)
    return INCOMPLETE;
  const uint8_t *header = window->bytes + window->start;
  size_t size = load_u16(header + 6, is_big_endian);
  record->type = load_u32(header, is_big_endian);
  record->misc = load_u16(header + 4, is_big_endian);
  if (size < RECORD_HEADER_SIZE || record->type > HIGHEST_TYPE)
    return NO_RECORD;
  if (size > held(window))
    return INCOMPLETE;
  record->body =
      (cursor){header + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE, is_big_endian, false};
  record->omitted = 0;
  window->start += size;
  return WHOLE;
}

// Takes the start of the incomplete record in the window, if that is all that is needed of it.
static bool take_trimmed(record_stream *stream, perf_record *record) {
  enum { WORTH_A_CALL = 2048 }; // bytes that take as long to copy as a call of the kernel
  byte_window *window = &stream->stored;
  if (!stream->trimmer || held(window) < RECORD_HEADER_SIZE)
    return false;
  const uint8_t *header = window->bytes + window->start;
  bool is_big_endian = stream->source->is_big_endian;
  size_t size = load_u16(header + 6, is_big_endian), unread = size - held(window);
  if (size < WORTH_A_CALL || unread > stream->limit - stream->offset)
    return false;
  record->body = (cursor){header + RECORD_HEADER_SIZE, held(window) - RECORD_HEADER_SIZE,
                          is_big_endian, false};
  size_t needed = stream->trimmer(stream->trimmer_context, record);
  if (needed > record->body.left)
    return false;
  record->body.left = needed;
  record->omitted = size - RECORD_HEADER_SIZE - needed;
  window->start = window->end;
  stream->offset += unread;
  stream->fetched_in_a_row = 0;
  return true;
}

// All compressed records of a file are one zstd frame, which perf never closes.
static int32_t start_unpacking(record_stream *stream, const perf_record *record) {
  cursor payload = record->body;
  if (record->type == RECORD_COMPRESSED2) {
    uint64_t size = take_u64(&payload);
    payload = take_part(&payload, size);
  }
  if (payload.is_overrun)
    return finish_at(stream, stream->place);
  if (!stream->decoder && !(stream->decoder = ZSTD_createDStream()))
    return xh_feed_out_of_memory(stream->source->feed);
  stream->packed = (ZSTD_inBuffer){payload.next, payload.left, 0};
  stream->may_unpack_more = payload.left > 0;
  return XH_OK;
}

static int32_t unpack(record_stream *stream) {
  byte_window *window = &stream->unpacked;
  if (!make_room(window))
    return xh_feed_out_of_memory(stream->source->feed);
  ZSTD_outBuffer output = {window->bytes, WINDOW_SIZE, window->end};
  size_t status = ZSTD_decompressStream(stream->decoder, &output, &stream->packed);
  if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
    return xh_feed_out_of_memory(stream->source->feed);
  if (ZSTD_isError(status))
    return finish_at(stream, stream->place);
  stream->unpacked_total += output.pos - window->end;
  if (unpacks_too_far(stream->unpacked_total, position(stream), MAX_PERF_PACKING_RATIO))
    return xh_feed_fail(stream->source->feed, stream->place,
                        "the records unpack to over %d times their size", MAX_PERF_PACKING_RATIO);
  window->end = output.pos;
  stream->may_unpack_more = stream->packed.pos < stream->packed.size || output.pos == output.size;
  return XH_OK;
}

// These two types are followed by data that their size leaves out. Skipping it loses their body.
static int32_t skip_attachment(record_stream *stream, perf_record *record) {
  uint64_t size = record->type == RECORD_AUX_TRACE
                      ? take_u64(&record->body)
                      : ((uint64_t)take_u32(&record->body) + 7) & ~UINT64_C(7);
  record->body.left = 0;
  int32_t status = skip(stream, size);
  return status == XH_DONE ? finish_at(stream, stream->place) : status;
}

static int32_t next_stored(record_stream *stream, perf_record *record) {
  for (;;) {
    uint64_t place = position(stream);
    framing found = take_record(&stream->stored, stream->source->is_big_endian, record);
    if (found == WHOLE || (found == INCOMPLETE && take_trimmed(stream, record))) {
      record->place = stream->place = place;
      bool has_attachment = record->type == RECORD_AUX_TRACE || record->type == RECORD_TRACING_DATA;
      return has_attachment ? skip_attachment(stream, record) : XH_OK;
    }
    int32_t status = found == INCOMPLETE ? fetch(stream) : XH_DONE;
    if (status != XH_OK)
      return status == XH_DONE ? finish_at(stream, place) : status;
  }
}

int32_t record_stream_next(record_stream *stream, perf_record *record) {
  int32_t status = XH_OK;
  while (status == XH_OK) {
    framing found = take_record(&stream->unpacked, stream->source->is_big_endian, record);
    record->place = stream->place;
    if (found == WHOLE)
      return XH_OK;
    if (found == NO_RECORD)
      return finish_at(stream, stream->place);
    if (stream->may_unpack_more) {
      status = unpack(stream);
      continue;
    }
    status = next_stored(stream, record);
    if (status != XH_OK ||
        (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2))
      break;
    status = start_unpacking(stream, record);
  }
  return status;
}

void record_stream_deinit(record_stream *stream) {
  free(stream->stored.bytes);
  free(stream->unpacked.bytes);
  ZSTD_freeDStream(stream->decoder);
  *stream = (record_stream){0};
}
