/* The track events of Perfetto's protobuf. Like those of Chrome's JSON they may come in any order,
 * and are passed on when all are read; only what xhost wrote streams. */
#include "clocks.h"
#include "events.h"
#include "packets.h"

#include <inttypes.h>
#include <xhost/formats/perfetto_marks.h>

enum { NEEDS_STATE = 2, PACKETS_PER_READ = 1 << 14, MOST_POOL_BYTES = 1 << 28 };

typedef struct perfetto_source {
  const xh_feed *feed;
  packet_reader packets;
  xh_message_pool pool;
  sequence_table sequences;
  clock_set clocks;
  xh_thread_table threads;
  event_reader events;
  uint64_t times[TIME_UNKNOWN]; // how many events have each kind
  bool is_parsed;
} perfetto_source;

static int32_t perfetto_probe(const xh_probe *probe) {
  return packets_recognise(probe) ? XH_PROBE_SURE : XH_PROBE_NO;
}

static int32_t perfetto_open(void *state, const xh_feed *feed, xh_format *format) {
  perfetto_source *source = state;
  size_t opening = strlen(XH_PERFETTO_OPENING);
  format->contents = XH_INPUT_RECORDS;
  format->flags = XH_FORMAT_SIDE_BY_SIDE;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  source->feed = source->packets.feed = source->threads.feed = feed;
  source->pool.most_bytes = MOST_POOL_BYTES;
  source->events.tracks.threads = &source->threads;
  source->events.annotations = (annotation_reader){
      .feed = feed,
      .pool = &source->pool,
      .facts = &source->events.facts,
      .is_from_xhost = feed->probe->head_size >= opening &&
                       memcmp(feed->probe->head, XH_PERFETTO_OPENING, opening) == 0};
  if (!(source->events.slices = xh_slices_create(&source->threads)))
    return XH_FAILED;
  if (source->events.annotations.is_from_xhost)
    xh_slices_trust_order(source->events.slices);
  return XH_OK;
}

// Call it for every packet, since each moves an incremental clock on.
static clock_reading read_time(perfetto_source *source, struct sequence *sequence,
                               const Perfetto__TracePacket *packet, uint64_t *time) {
  const Perfetto__TrackEvent *event = packet->track_event;
  uint32_t clock =
      packet->has_timestamp_clock_id ? packet->timestamp_clock_id : sequence->default_clock;
  *time = packet->timestamp;
  clock_reading reading = packet->has_timestamp
                              ? clocks_read(&source->clocks, sequence->id, clock, time)
                              : TIME_UNKNOWN;
  if (!event || !(event->has_timestamp_delta_us || event->timestamp_absolute_us))
    return reading;
  if (event->has_timestamp_delta_us && !(sequence->is_whole && sequence->has_thread))
    return TIME_UNKNOWN;
  sequence->microseconds += (uint64_t)event->timestamp_delta_us;
  *time = 1000 * (event->has_timestamp_delta_us ? sequence->microseconds
                                                : (uint64_t)event->timestamp_absolute_us);
  // Traces of that age often have no snapshot, and then all their clocks are this one.
  clocks_read(&source->clocks, sequence->id, MONOTONIC_CLOCK, time);
  return TIME_EXACT;
}

static void count_other_data(perfetto_source *source, const Perfetto__TracePacket *packet) {
  enum {
    FTRACE = 1,
    HEAP_PROFILE = 37,
    STREAMING_PROFILE = 54,
    PERF_SAMPLE = 66,
    STACK_SAMPLE = 135
  };
  for (unsigned i = 0; i < packet->base.n_unknown_fields; i++) {
    const ProtobufCMessageUnknownField *field = &packet->base.unknown_fields[i];
    uint32_t tag = field->tag;
    bool is_profile = tag == HEAP_PROFILE || tag == STREAMING_PROFILE || tag == PERF_SAMPLE ||
                      tag == STACK_SAMPLE;
    if (field->wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
      source->events.omitted[tag == FTRACE ? OMITTED_FTRACE
                             : is_profile  ? OMITTED_PROFILE
                                           : OMITTED_PACKET]++;
  }
}

static bool take_packet(perfetto_source *source, const Perfetto__TracePacket *packet) {
  const xh_feed *feed = source->feed;
  uint64_t place = source->packets.place, time;
  if (packet->has_compressed_packets)
    return packets_unpack(&source->packets, bytes_of(packet->compressed_packets), false);
  if (packet->has_zstd_compressed_packets)
    return packets_unpack(&source->packets, bytes_of(packet->zstd_compressed_packets), true);
  struct sequence *sequence = sequences_take(&source->sequences, packet, feed, place);
  if (!sequence || !tracks_describe(&source->events.tracks, packet))
    return false;
  if (packet->clock_snapshot)
    return clocks_take_snapshot(&source->clocks, sequence->id, packet->clock_snapshot) ||
           xh_feed_no_memory(feed);
  count_other_data(source, packet);
  clock_reading reading = read_time(source, sequence, packet, &time);
  if (!packet->track_event)
    return true;
  if (packet->sequence_flags & NEEDS_STATE && !sequence->is_whole) {
    feed->repair(feed, "events_without_state", "events skipped that build on lost packets", 1,
                 place);
    return true;
  }
  if (reading == TIME_UNKNOWN || time >= XH_NEVER) {
    feed->repair(feed, "events_without_time", "events skipped that have no valid time", 1, place);
    return true;
  }
  source->times[reading]++;
  return events_take(&source->events, sequence, packet->track_event, (int64_t)time, place);
}

static int32_t read_packet(perfetto_source *source) {
  xh_text bytes;
  int32_t status = packets_next(&source->packets, &bytes);
  if (status != XH_OK)
    return status;
  xh_pool_clear(&source->pool);
  const Perfetto__TracePacket *packet =
      xh_pool_unpack(&source->pool, &perfetto__trace_packet__descriptor, bytes);
  if (packet)
    return take_packet(source, packet) ? XH_OK : XH_FAILED;
  if (source->pool.is_exhausted)
    return xh_feed_fail(source->feed, source->packets.place, "a packet needs too much memory");
  packets_skip(&source->packets);
  return XH_OK;
}

static bool finish(perfetto_source *source) {
  static const char *const words[OMISSION_KINDS] = {
      [OMITTED_COUNTER] = "counter events",
      [OMITTED_EVENT] = "other track events",
      [OMITTED_FIELDS] = "the flows, thread times or typed arguments of events",
      [OMITTED_FTRACE] = "bundles of ftrace events",
      [OMITTED_PROFILE] = "packets of profiles",
      [OMITTED_PACKET] = "other packets"};
  const xh_feed *feed = source->feed;
  source->is_parsed = true;
  xh_report_left_out(feed, words, source->events.omitted, OMISSION_KINDS, "");
  if (source->times[TIME_UNRELATED] && source->times[TIME_EXACT])
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "no snapshot ties the clock of some events to that of the others, so their "
                   "times are taken as they are (%" PRIu64 ")",
                   source->times[TIME_UNRELATED]);
  if (!source->times[TIME_EXACT] && !source->times[TIME_UNRELATED])
    return xh_feed_refuse(
        feed, XH_NO_PLACE,
        "the trace has no track events; record it with the data source \"track_event\"");
  if (!source->events.call_events)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "none of its track events is a slice, so it has no calls");
  return tracks_identify_late(&source->events.tracks) && xh_slices_finish(source->events.slices);
}

static int32_t perfetto_read(void *state, const xh_feed *feed) {
  perfetto_source *source = state;
  (void)feed;
  if (source->is_parsed)
    return xh_slices_pass_on(source->events.slices);
  uint64_t enough = xh_slices_passed(source->events.slices) + XH_BATCH_SIZE;
  int32_t status = XH_OK;
  for (int i = 0;
       status == XH_OK && i < PACKETS_PER_READ && xh_slices_passed(source->events.slices) < enough;
       i++)
    status = read_packet(source);
  xh_slices_flush(source->events.slices);
  return status != XH_DONE ? status : finish(source) ? XH_OK : XH_FAILED;
}

static void perfetto_close(void *state) {
  perfetto_source *source = state;
  events_deinit(&source->events);
  xh_thread_table_deinit(&source->threads);
  clocks_deinit(&source->clocks);
  sequences_deinit(&source->sequences);
  xh_pool_deinit(&source->pool);
  packets_deinit(&source->packets);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("perfetto", perfetto_source, "Perfetto's protobuf traces"),
    .probe = perfetto_probe,
    .open = perfetto_open,
    .read = perfetto_read,
    .close = perfetto_close,
};

XH_EXPORT(descriptor)
