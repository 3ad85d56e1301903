/* XRay basic logs. A record in the file is as large as an xh_record, so the bytes are read straight
 * into the host's batch and decoded where they lie. */
#include "xray/advice.h"
#include "xray/basic_fork.h"
#include "xray/header.h"
#include "xray/ids.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

_Static_assert(sizeof(xh_record) == BASIC_RECORD_SIZE, "records are decoded in place");

// Small enough to stay in cache beside the accountant's tables.
enum { RECORDS_PER_READ = XH_BATCH_SIZE / 2 };

typedef struct basic_thread {
  basic_history history;
  uint32_t index;
} basic_thread;

typedef struct basic_log {
  xray_header header;
  xray_ids ids;
  xh_map thread_numbers;
  XH_VECTOR(basic_thread) threads;
  basic_thread *current;
  bool has_several_processes;
  uint64_t offset;         // of the first byte that is not decoded
  XH_VECTOR(uint8_t) held; // read, but not decoded
  XH_VECTOR(uint64_t) arguments;
} basic_log;

// One read's worth of records. `out` never overtakes `next`.
typedef struct block {
  const uint8_t *start;
  const uint8_t *next;
  const uint8_t *end;
  xh_record *out;
  bool is_last;
} block;

typedef enum progress { GOES_ON, NEEDS_MORE, HAS_FAILED } progress;

static uint64_t place_of(const basic_log *log, const block *in, const uint8_t *bytes) {
  return log->offset + (uint64_t)(bytes - in->start);
}

// A crash can leave blocks of zeros, which would read as entries.
static bool is_blank(basic_record raw) {
  return !raw.function && !raw.value && !raw.thread && !raw.process && !raw.kind;
}

// The index of an id that is too large for the array, or 0.
static inline uint32_t known_elsewhere(const xray_ids *ids, uint32_t id) {
  uint32_t index = xh_map_find(&ids->others, id);
  return index == XH_NONE ? 0 : index;
}

// The last four fields are one word, because stores are what limits the loop below.
static inline void store_record(xh_record *out, basic_record raw, uint32_t function,
                                uint32_t thread, uint64_t place) {
  out->time = raw.value;
  out->place = place;
  out->function = function;
  out->thread = thread;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  uint64_t rest = (uint64_t)raw.cpu << 32 | (uint64_t)raw.kind << 48;
#else
  uint64_t rest = (uint64_t)raw.cpu << 16 | (uint64_t)raw.kind << 8;
#endif
  memcpy(&out->detail, &rest, sizeof rest);
}

// The same, straight from a little-endian function record. Widening its first four bytes, of which
// two are 0, gives the last four fields.
static inline void store_in_file_order(xh_record *out, const uint8_t *bytes, uint32_t function,
                                       uint32_t thread, uint64_t place) {
#ifdef __SSE2__
  __m128i front = _mm_loadu_si128((const __m128i *)bytes);
  __m128i owner =
      _mm_unpacklo_epi32(_mm_cvtsi32_si128((int)function), _mm_cvtsi32_si128((int)thread));
  _mm_storeh_pi((__m64 *)&out->time, _mm_castsi128_ps(front));
  out->place = place;
  _mm_storeu_si128((__m128i *)&out->function,
                   _mm_unpacklo_epi64(owner, _mm_unpacklo_epi8(front, _mm_setzero_si128())));
#else
  store_record(out, basic_function_at(bytes, false), function, thread, place);
#endif
}

// Decodes records while the one after each is a function record of the same thread, and no earlier.
// So the last of such a run is left to decode_any, which sees to arguments and the history.
static inline __attribute__((always_inline)) size_t
decode_run_in(const xray_ids *ids, const uint8_t *next, const uint8_t *stop, xh_record *out,
              xh_record first, bool is_big_endian) {
  const uint32_t *indexes = ids->small.items;
  const size_t known = ids->small.count;
  const uint64_t owner = basic_owner_at(next);
  const xh_record *start = out;
  uint64_t time = basic_function_at(next, is_big_endian).value;
  for (uint64_t place = first.place; next < stop;
       next += BASIC_RECORD_SIZE, place += BASIC_RECORD_SIZE) {
    const uint8_t *after = next + BASIC_RECORD_SIZE;
    uint64_t time_after = basic_function_at(after, is_big_endian).value;
    uint32_t id = (uint32_t)basic_function_at(next, is_big_endian).function;
    if (!basic_is_call_event(after) || basic_owner_at(after) != owner || time_after < time)
      break;
    uint32_t function = __builtin_expect(id < known, 1) ? indexes[id] : known_elsewhere(ids, id);
    if (function == 0)
      break;
    if (is_big_endian)
      store_record(out++, basic_function_at(next, true), function, first.thread, place);
    else
      store_in_file_order(out++, next, function, first.thread, place);
    time = time_after;
  }
  return (size_t)(out - start);
}

// Not inlined, so that the loop has the registers to itself.
static __attribute__((noinline)) void decode_run(const basic_log *log, block *in) {
  const basic_record *last = &log->current->history.last;
  basic_record raw = basic_function_at(in->next, log->header.is_big_endian);
  if (!basic_is_call_event(in->next) || raw.thread != last->thread ||
      raw.process != last->process || raw.value < last->value || is_blank(raw))
    return;
  const uint8_t *stop = in->end - BASIC_RECORD_SIZE;
  xh_record first = {.place = place_of(log, in, in->next), .thread = log->current->index};
  size_t count = log->header.is_big_endian
                     ? decode_run_in(&log->ids, in->next, stop, in->out, first, true)
                     : decode_run_in(&log->ids, in->next, stop, in->out, first, false);
  in->next += count * BASIC_RECORD_SIZE;
  in->out += count;
}

// Sets `log->current`. `is_new` is set if this is the thread's first record.
static bool switch_thread(basic_log *log, const xh_feed *feed, basic_record raw, bool *is_new) {
  uint32_t number = xh_map_number(&log->thread_numbers, basic_thread_key(raw));
  if (number == XH_NONE)
    return false;
  *is_new = number == log->threads.count;
  if (*is_new && !XH_PUSH(log->threads,
                          (basic_thread){{raw, raw}, feed->thread(feed, raw.process, raw.thread)}))
    return false;
  log->has_several_processes |= raw.process != log->threads.items[0].history.first.process;
  log->current = &log->threads.items[number];
  return true;
}

// Collects the arguments behind a function record, and returns where they end, or NULL.
static const uint8_t *gather_arguments(basic_log *log, const block *in, basic_record owner) {
  log->arguments.count = 0;
  const uint8_t *next = in->next + BASIC_RECORD_SIZE;
  for (; next < in->end; next += BASIC_RECORD_SIZE) {
    basic_record raw = basic_record_at(next, log->header.is_big_endian);
    if (raw.type != BASIC_ARGUMENT || raw.function != owner.function ||
        raw.thread != owner.thread || (log->header.version >= 3 && raw.process != owner.process))
      break;
    if (!XH_PUSH(log->arguments, raw.value))
      return NULL;
  }
  return next;
}

static progress out_of_memory(const xh_feed *feed) {
  (void)xh_feed_out_of_memory(feed);
  return HAS_FAILED;
}

static progress pass_on(basic_log *log, const xh_feed *feed, block *in, basic_record raw) {
  uint64_t place = place_of(log, in, in->next);
  const uint8_t *end = gather_arguments(log, in, raw);
  if (!end)
    return out_of_memory(feed);
  if (log->arguments.count >= BASIC_MAX_HELD) {
    (void)xh_feed_fail(feed, place, "a call has %d arguments or more", BASIC_MAX_HELD);
    return HAS_FAILED;
  }
  if (end == in->end && !in->is_last)
    return NEEDS_MORE;
  xh_record *record = in->out++;
  store_record(record, raw, xray_function_index(&log->ids, feed, raw.function), log->current->index,
               place);
  if (log->arguments.count) {
    xh_detail detail = {.arguments = XH_VIEW(log->arguments)};
    record->detail = feed->add_detail(feed, &detail, sizeof detail);
  }
  in->next = end;
  log->current->history.last = raw;
  return GOES_ON;
}

static progress decode_function(basic_log *log, const xh_feed *feed, block *in, basic_record raw) {
  size_t left = (size_t)(in->end - in->next) / BASIC_RECORD_SIZE;
  if (left == 1 && !in->is_last)
    return NEEDS_MORE;
  bool follows_other_process = log->current && log->current->history.last.process != raw.process;
  bool is_new;
  if (!switch_thread(log, feed, raw, &is_new))
    return out_of_memory(feed);
  const basic_history *history = &log->current->history;
  bool is_suspect = raw.value < history->last.value ||
                    (follows_other_process && !is_new && basic_is_same_event(raw, history->last));
  basic_stretch stretch = {in->next,
                           left,
                           log->header.is_big_endian,
                           !in->is_last,
                           log->has_several_processes,
                           place_of(log, in, in->next),
                           &log->thread_numbers};
  size_t repeated = is_suspect ? basic_repeated_records(history, stretch) : 0;
  if (repeated == BASIC_UNDECIDED)
    return NEEDS_MORE;
  if (repeated == 0)
    return pass_on(log, feed, in, raw);
  feed->repair(feed, "fork_repeats", "records dropped that a fork had written twice", repeated,
               place_of(log, in, in->next));
  in->next += repeated * BASIC_RECORD_SIZE;
  return GOES_ON;
}

static progress decode_any(basic_log *log, const xh_feed *feed, block *in) {
  basic_record raw = basic_record_at(in->next, log->header.is_big_endian);
  if (basic_is_call_event(in->next) && !is_blank(raw))
    return decode_function(log, feed, in, raw);
  if (raw.type == BASIC_ARGUMENT)
    feed->repair(feed, "stray_arguments", "arguments without their call skipped", 1,
                 place_of(log, in, in->next));
  else
    xh_feed_stray_bytes(feed, BASIC_RECORD_SIZE, place_of(log, in, in->next));
  in->next += BASIC_RECORD_SIZE;
  return GOES_ON;
}

static bool decode(basic_log *log, const xh_feed *feed, block *in) {
  progress state = GOES_ON;
  while (state == GOES_ON && in->next < in->end) {
    if (log->current)
      decode_run(log, in);
    state = decode_any(log, feed, in);
  }
  return state != HAS_FAILED;
}

static int32_t basic_read(void *state, const xh_feed *feed) {
  basic_log *log = state;
  size_t held = log->held.count;
  size_t wanted = (size_t)RECORDS_PER_READ * BASIC_RECORD_SIZE;
  xh_record *records =
      feed->reserve(feed, (uint32_t)((held + wanted) / BASIC_RECORD_SIZE), sizeof *records);
  uint8_t *bytes = (uint8_t *)records;
  int64_t count = records ? feed->read(feed, bytes + held, wanted) : -1;
  if (count < 0)
    return XH_FAILED;
  if (held)
    memcpy(bytes, log->held.items, held);
  size_t size = held + (size_t)count;
  size_t stray = size % BASIC_RECORD_SIZE;
  block in = {bytes, bytes, bytes + size - stray, records, (size_t)count < wanted};
  if (!decode(log, feed, &in))
    return XH_FAILED;
  feed->commit(feed, (uint32_t)(in.out - records));
  log->offset = place_of(log, &in, in.next);
  if (stray)
    xh_feed_stray_bytes(feed, stray, log->offset);
  log->held.count = (size_t)(in.end - in.next);
  if (!XH_RESERVE(log->held, log->held.count))
    return xh_feed_out_of_memory(feed);
  if (log->held.count)
    memcpy(log->held.items, in.next, log->held.count);
  return in.is_last ? XH_DONE : XH_OK;
}

static int32_t basic_probe(const xh_probe *probe) {
  xray_header header;
  return xray_header_parse(probe, &header) && header.type == XRAY_TYPE_BASIC ? XH_PROBE_SURE
                                                                             : XH_PROBE_NO;
}

static int32_t basic_open(void *state, const xh_feed *feed, xh_format *format) {
  basic_log *log = state;
  uint8_t header[BASIC_RECORD_SIZE];
  xray_header_parse(feed->probe, &log->header);
  xray_header_describe(&log->header, feed, format);
  log->offset = sizeof header;
  return feed->read(feed, header, sizeof header) < 0 ? XH_FAILED : XH_OK;
}

static void basic_close(void *state) {
  basic_log *log = state;
  xray_ids_deinit(&log->ids);
  xh_map_deinit(&log->thread_numbers);
  free(log->threads.items);
  free(log->held.items);
  free(log->arguments.items);
}

const xh_source xray_basic_source = {
    .head = XH_SOURCE_HEAD("xray-basic", basic_log, "XRay basic logs, versions 1 to 3"),
    .probe = basic_probe,
    .open = basic_open,
    .read = basic_read,
    .close = basic_close,
    .review = xray_review_basic,
};
