/* The source for XRay's flight data recorder logs. Each buffer is dealt out to the workers in
 * stretches. Times in it are steps from the record before, so a worker that begins in the middle
 * guesses that function records follow, and decodes them from time 0. In its turn it learns where
 * the stretch before it ended, and takes in order whatever the guess did not cover. */
#include "xray/advice.h"
#include "xray/fdr_decoder.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

typedef struct fdr_source {
  uint64_t stretch_size;
  fdr_cursor cursor; // to find the buffers
  xray_indexes indexes;
  fdr_buffers buffers;
  bool has_buffers;
  size_t next_buffer;
  uint64_t dealt;       // how many bytes of that one
  fdr_position reached; // by the last stretch that had its turn
  uint64_t reached_offset;
  _Atomic uint64_t typed_events;
} fdr_source;

typedef struct fdr_worker {
  fdr_decoder decoder; // its `buffer` is NULL if there is no stretch
  uint64_t start;
  uint64_t stop;
} fdr_worker;

static int32_t fdr_probe(const xh_probe *probe) {
  xray_header header;
  if (!xray_header_parse(probe, &header) || header.type != XRAY_TYPE_FDR)
    return XH_PROBE_NO;
  fdr_kind first = header.version == 1 ? FDR_NEW_BUFFER : FDR_EXTENTS;
  bool has_buffer = fdr_kind_of(probe->head[XRAY_HEADER_SIZE], header.is_big_endian) == first;
  return has_buffer ? XH_PROBE_SURE : XH_PROBE_MAYBE;
}

static int32_t fdr_open(void *state, const xh_feed *feed, xh_format *format) {
  fdr_source *source = state;
  source->cursor.feed = feed;
  xray_indexes_init(&source->indexes);
  if (!xray_header_parse(feed->probe, &source->cursor.header))
    return xh_feed_fail(feed, 0, "this is no FDR log");
  xray_header_describe(&source->cursor.header, feed, format);
  format->flags |= XH_FORMAT_SHORT_OBJECT_IDS;
  return XH_OK;
}

// The file has the ring's slots in order, so once the ring has wrapped the oldest may be anywhere.
static int compare_ages(const void *left_item, const void *right_item) {
  const fdr_buffer *left = left_item, *right = right_item;
  if (left->seconds != right->seconds)
    return XH_COMPARE(left->seconds, right->seconds);
  if (left->microseconds != right->microseconds)
    return XH_COMPARE(left->microseconds, right->microseconds);
  if (left->first_ticks != right->first_ticks)
    return XH_COMPARE(left->first_ticks, right->first_ticks);
  return XH_COMPARE(left->start, right->start);
}

static int32_t fdr_read(void *state, const xh_feed *feed) {
  fdr_source *source = state;
  fdr_worker *worker = feed->worker;
  if (!source->has_buffers) {
    if (!fdr_buffers_find(&source->buffers, &source->cursor))
      return XH_FAILED;
    XH_SORT(source->buffers, compare_ages);
    source->has_buffers = true;
  }
  if (source->buffers.count == 0)
    return XH_DONE;
  const fdr_buffer *buffer = worker->decoder.buffer = &source->buffers.items[source->next_buffer];
  worker->start = buffer->start + source->dealt;
  worker->stop = xh_least(worker->start + source->stretch_size, buffer->end);
  source->dealt = worker->stop == buffer->end ? 0 : worker->stop - buffer->start;
  source->next_buffer += source->dealt == 0;
  return source->next_buffer == source->buffers.count ? XH_DONE : XH_OK;
}

// Reads the stretch, and enough to see whether arguments follow it.
static bool load_stretch(fdr_source *source, fdr_worker *worker, const xh_feed *feed) {
  fdr_decoder *decoder = &worker->decoder;
  fdr_cursor *cursor = &decoder->cursor;
  *cursor = (fdr_cursor){feed, source->cursor.header, cursor->window, worker->start,
                         decoder->buffer->end};
  decoder->ids.shared = &source->indexes;
  decoder->at = (fdr_position){.previous = FDR_NOTHING, .thread = XH_NONE};
  decoder->count = 0;
  decoder->typed_events = 0;
  decoder->records = feed->reserve(
      feed, (uint32_t)((worker->stop - worker->start) / FDR_FUNCTION_SIZE + 1), sizeof(xh_record));
  uint64_t end = xh_least(worker->stop + FDR_METADATA_SIZE, cursor->end);
  return decoder->records &&
         (end == worker->start ||
          byte_window_view(&cursor->window, feed, worker->start, end - worker->start, end));
}

// Returns how many records were guessed rightly. They still lack what `before` has.
static uint32_t guess_and_take_turn(const fdr_source *source, fdr_worker *worker,
                                    fdr_position *before) {
  fdr_decoder *decoder = &worker->decoder;
  fdr_decode_run(decoder, worker->stop);
  decoder->cursor.feed->take_turn(decoder->cursor.feed);
  *before = source->reached;
  uint64_t elapsed = decoder->at.time;
  decoder->at = *before;
  if (decoder->count && source->reached_offset == worker->start && !before->is_over &&
      fdr_may_follow(before->previous, FDR_FUNCTION)) {
    decoder->at.time += elapsed;
    decoder->at.previous = FDR_FUNCTION;
  } else {
    decoder->cursor.offset = source->reached_offset;
    decoder->count = 0;
  }
  return decoder->count;
}

static int32_t decode_stretch(void *state, const xh_feed *feed) {
  fdr_source *source = state;
  fdr_worker *worker = feed->worker;
  fdr_decoder *decoder = &worker->decoder;
  if (!decoder->buffer)
    return XH_OK;
  if (!load_stretch(source, worker, feed))
    return XH_FAILED;
  fdr_position before = decoder->at;
  uint32_t guessed =
      worker->start == decoder->buffer->start ? 0 : guess_and_take_turn(source, worker, &before);
  bool is_decoded = fdr_decode(decoder, worker->stop);
  feed->take_turn(feed);
  source->reached = decoder->at;
  source->reached_offset = decoder->cursor.offset;
  feed->end_turn(feed);
  for (xh_record *record = decoder->records; record < decoder->records + guessed; record++) {
    record->time += before.time;
    record->thread = before.thread;
    record->cpu = before.cpu;
  }
  feed->commit(feed, decoder->count);
  if (decoder->typed_events)
    source->typed_events += decoder->typed_events;
  return is_decoded ? XH_OK : XH_FAILED;
}

// Whole records that go missing leave no trace, so this cannot be counted as a repair.
static void fdr_review(void *state, const xh_feed *feed, const xh_review *review) {
  uint64_t typed_events = ((fdr_source *)state)->typed_events;
  if (typed_events)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "for each typed event (%" PRIu64 " here) the XRay runtime cuts 16 bytes off the "
                   "end of a buffer, so records may be missing; custom events lose nothing",
                   typed_events);
  xray_review(state, feed, review);
}

static void close_worker(void *state, void *worker) {
  (void)state;
  fdr_decoder_deinit(&((fdr_worker *)worker)->decoder);
}

static void fdr_close(void *state) {
  fdr_source *source = state;
  byte_window_deinit(&source->cursor.window);
  xray_indexes_deinit(&source->indexes);
  free(source->buffers.items);
}

static const xh_option options[] = {
    {XH_OPTION("xray-piece-bytes", XH_INTEGER, fdr_source, stretch_size), .initial = "32K",
     .minimum = 1, .maximum = 1 << 24, .flags = XH_OPTION_HIDDEN}};

const xh_source xray_fdr_source = {
    .head = XH_SOURCE_HEAD("xray-fdr", fdr_source, "XRay flight data recorder logs"),
    .probe = fdr_probe,
    .open = fdr_open,
    .read = fdr_read,
    .close = fdr_close,
    .options = XH_ARRAY(options),
    .worker_size = sizeof(fdr_worker),
    .decode = decode_stretch,
    .close_worker = close_worker,
    .review = fdr_review,
};
