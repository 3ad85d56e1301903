/* The source for XRay basic logs. A pipe is decoded in order. A file is dealt out in pieces, which
 * the workers read and decode on the guess that nothing in them is damage. In its turn a worker
 * holds its piece's runs against the past, and decodes again, in order, from where the guess was
 * wrong. */
#include "xray/advice.h"
#include "xray/basic_decoder.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

enum { LOOK_AHEAD = 8 * BASIC_RECORD_SIZE }; // for the arguments of a piece's last call

typedef struct basic_log {
  uint64_t piece_records;
  xray_header header;
  xray_indexes indexes;
  basic_past past;
  uint64_t offset;         // of the first byte that is not decoded
  uint64_t dealt;          // of a file: the first that no worker has
  uint64_t length;         // of a file; 0 for a pipe
  XH_VECTOR(uint8_t) held; // of a pipe: read, but not decoded
} basic_log;

typedef struct basic_worker {
  basic_decoder decoder;
  uint64_t start; // of its piece
  uint64_t end;
} basic_worker;

static basic_decoder *decoder_of(basic_log *log, const xh_feed *feed) {
  basic_decoder *decoder = &((basic_worker *)feed->worker)->decoder;
  decoder->header = &log->header;
  decoder->ids.shared = &log->indexes;
  return decoder;
}

static uint64_t whole_records(uint64_t size) { return size - size % BASIC_RECORD_SIZE; }

// Its bytes are still to be read. Its `start` is NULL if the input has failed.
static basic_block reserve_block(const xh_feed *feed, uint64_t offset, size_t size) {
  xh_record *records =
      feed->reserve(feed, (uint32_t)(size / BASIC_RECORD_SIZE + 1), sizeof *records);
  const uint8_t *bytes = (const uint8_t *)records;
  return (basic_block){
      .feed = feed, .offset = offset, .start = bytes, .next = bytes, .out = records};
}

static void commit_block(basic_log *log, const basic_block *block) {
  block->feed->commit(block->feed, (uint32_t)(block->out - (const xh_record *)block->start));
  log->offset = basic_offset_of(block, block->next);
}

static int32_t read_pipe(basic_log *log, const xh_feed *feed) {
  size_t held = log->held.count, wanted = log->piece_records * BASIC_RECORD_SIZE;
  basic_block block = reserve_block(feed, log->offset, held + wanted);
  int64_t count = block.start ? feed->read_some(feed, (uint8_t *)block.out + held, wanted) : -1;
  if (count < 0)
    return XH_FAILED;
  if (held)
    memcpy(block.out, log->held.items, held);
  size_t size = held + (size_t)count;
  block.past = &log->past;
  block.stop = block.end = block.start + whole_records(size);
  block.is_last = count == 0;
  block.is_idle = (size_t)count < wanted;
  if (!basic_decode(decoder_of(log, feed), &block))
    return XH_FAILED;
  commit_block(log, &block);
  log->held.count = (size_t)(block.start + size - block.next);
  if (!XH_RESERVE(log->held, log->held.count))
    return xh_feed_out_of_memory(feed);
  if (log->held.count)
    memcpy(log->held.items, block.next, log->held.count);
  if (block.is_last)
    xh_feed_stray_bytes(feed, log->held.count, log->offset);
  return block.is_last ? XH_DONE : XH_OK;
}

static int32_t basic_read(void *state, const xh_feed *feed) {
  basic_log *log = state;
  basic_worker *worker = feed->worker;
  if (!log->length)
    return read_pipe(log, feed);
  worker->start = log->dealt;
  worker->end = log->dealt =
      xh_least(log->dealt + log->piece_records * BASIC_RECORD_SIZE, log->length);
  return worker->end == log->length ? XH_DONE : XH_OK;
}

// Reads the records from `start` to `stop`, and up to `beyond` bytes more.
static bool load_block(const basic_log *log, const xh_feed *feed, uint64_t start, uint64_t stop,
                       uint64_t beyond, basic_block *block) {
  uint64_t size = xh_least(stop + beyond, whole_records(log->length)) - start;
  *block = reserve_block(feed, start, size);
  int64_t count = block->start ? feed->read_at(feed, start, block->out, size) : -1;
  if (count < (int64_t)size)
    return count >= 0 && xh_feed_refuse(feed, start, "the file became shorter while it was read");
  block->stop = block->start + (stop - start);
  block->end = block->start + size;
  block->is_last = start + size == whole_records(log->length);
  return true;
}

// Keeps of a guessed block what the past agrees with.
static void take_guess(basic_log *log, const basic_decoder *decoder, basic_block *block) {
  if (decoder->runs.count == 0 || decoder->runs.items[0].offset != log->offset)
    return;
  for (size_t i = 0; i < decoder->runs.count; i++) {
    const basic_run *run = &decoder->runs.items[i];
    if (!basic_past_accepts(&log->past, run)) {
      block->out = run->first;
      block->next = block->start + (run->offset - block->offset);
      break;
    }
  }
  commit_block(log, block);
}

static int32_t decode_piece(void *state, const xh_feed *feed) {
  basic_log *log = state;
  if (!log->length)
    return XH_OK;
  const basic_worker *worker = feed->worker;
  basic_decoder *decoder = decoder_of(log, feed);
  uint64_t stop = whole_records(worker->end);
  basic_block block;
  if (!load_block(log, feed, worker->start, stop, LOOK_AHEAD, &block))
    return XH_FAILED;
  while (block.next < block.stop && !basic_is_call_event(block.next)) // the last piece's arguments
    block.next += BASIC_RECORD_SIZE;
  if (!basic_decode(decoder, &block))
    return XH_FAILED;
  feed->take_turn(feed);
  take_guess(log, decoder, &block);
  for (uint64_t beyond = LOOK_AHEAD; log->offset < stop; beyond *= 4) {
    if (!load_block(log, feed, log->offset, stop, beyond, &block))
      return XH_FAILED;
    block.past = &log->past;
    if (!basic_decode(decoder, &block))
      return XH_FAILED;
    commit_block(log, &block);
  }
  xh_feed_stray_bytes(feed, worker->end - stop, stop);
  feed->end_turn(feed);
  return XH_OK;
}

static int32_t basic_probe(const xh_probe *probe) {
  xray_header header;
  return xray_header_parse(probe, &header) && header.type == XRAY_TYPE_BASIC ? XH_PROBE_SURE
                                                                             : XH_PROBE_NO;
}

static int32_t basic_open(void *state, const xh_feed *feed, xh_format *format) {
  basic_log *log = state;
  uint8_t header[BASIC_RECORD_SIZE];
  xray_indexes_init(&log->indexes);
  xray_header_parse(feed->probe, &log->header);
  xray_header_describe(&log->header, feed, format);
  log->offset = log->dealt = sizeof header;
  if (feed->probe->flags & XH_PROBE_SEEKABLE)
    log->length = (uint64_t)feed->length(feed);
  return feed->read(feed, header, sizeof header) < 0 ? XH_FAILED : XH_OK;
}

static void close_worker(void *state, void *worker) {
  (void)state;
  basic_decoder_deinit(&((basic_worker *)worker)->decoder);
}

static void basic_close(void *state) {
  basic_log *log = state;
  xray_indexes_deinit(&log->indexes);
  basic_past_deinit(&log->past);
  free(log->held.items);
}

// The default is small enough to stay in cache beside the accountant's tables.
static const xh_option options[] = {
    {XH_OPTION("xray-piece-records", XH_INTEGER, basic_log, piece_records), .initial = "2048",
     .minimum = 1, .maximum = 1 << 20, .flags = XH_OPTION_HIDDEN}};

const xh_source xray_basic_source = {
    .head = XH_SOURCE_HEAD("xray-basic", basic_log, "XRay basic logs, versions 1 to 3"),
    .probe = basic_probe,
    .open = basic_open,
    .read = basic_read,
    .close = basic_close,
    .options = XH_ARRAY(options),
    .worker_size = sizeof(basic_worker),
    .decode = decode_piece,
    .close_worker = close_worker,
    .review = xray_review_basic,
};
