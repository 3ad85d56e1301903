#include "perfetto_packets.h"

enum { INCREMENTAL_CLOCK = 64, CLEARS_INCREMENTAL_STATE = 1, LONGEST_HEAD = 11 };

typedef struct packet_sink {
  ProtobufCBuffer buffer;
  xh_output *out;
} packet_sink;

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes) {
  xh_put_bytes(((packet_sink *)buffer)->out, bytes, size);
}

void put_packet(xh_output *out, const Perfetto__TracePacket *packet) {
  char *head = xh_room(out, LONGEST_HEAD);
  *head = PACKET_TAG;
  out->cursor = varint(head + 1, perfetto__trace_packet__get_packed_size(packet));
  packet_sink sink = {{append}, out};
  perfetto__trace_packet__pack_to_buffer(packet, &sink.buffer);
}

void put_as_utf8(xh_output *out, const char *text) {
  uint32_t character;
  for (size_t size = strlen(text), at = 0, length; at < size; at += length ? length : 1) {
    length = xh_utf8_next(text + at, size - at, &character);
    if (length)
      xh_put_bytes(out, text + at, length);
    else
      xh_printf(out, "\\x%02x", (uint8_t)text[at]);
  }
}

static uint64_t thread_track(uint32_t sequence) { return 2 * (uint64_t)sequence; }

static void put_defaults(xh_output *out, uint32_t sequence, uint64_t time) {
  Perfetto__ClockSnapshot__Clock boot = PERFETTO__CLOCK_SNAPSHOT__CLOCK__INIT;
  SET(boot, timestamp, time);
  Perfetto__ClockSnapshot__Clock incremental = boot;
  SET(boot, clock_id, BOOT_CLOCK);
  SET(incremental, clock_id, INCREMENTAL_CLOCK);
  SET(incremental, is_incremental, true);
  Perfetto__ClockSnapshot__Clock *clocks[] = {&boot, &incremental};
  Perfetto__ClockSnapshot snapshot = PERFETTO__CLOCK_SNAPSHOT__INIT;
  snapshot.clocks = clocks;
  snapshot.n_clocks = sizeof clocks / sizeof(void *);

  Perfetto__TrackEventDefaults event_defaults = PERFETTO__TRACK_EVENT_DEFAULTS__INIT;
  SET(event_defaults, track_uuid, thread_track(sequence));
  Perfetto__TracePacketDefaults defaults = PERFETTO__TRACE_PACKET_DEFAULTS__INIT;
  SET(defaults, timestamp_clock_id, INCREMENTAL_CLOCK);
  defaults.track_event_defaults = &event_defaults;

  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  SET(packet, trusted_packet_sequence_id, sequence);
  SET(packet, sequence_flags, CLEARS_INCREMENTAL_STATE);
  packet.clock_snapshot = &snapshot;
  packet.trace_packet_defaults = &defaults;
  put_packet(out, &packet);
}

// `*name_field` is in a message that the track holds.
static void put_track(xh_output *out, uint32_t sequence, Perfetto__TrackDescriptor *track,
                      char **name_field, const char *name) {
  xh_buffer spelled;
  put_as_utf8(xh_buffer_init(&spelled), name ? name : "");
  *name_field = name ? (char *)xh_buffer_text(&spelled).bytes : NULL;
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  SET(packet, trusted_packet_sequence_id, sequence);
  packet.track_descriptor = track;
  put_packet(out, &packet);
  *name_field = NULL;
  out->flags |= spelled.output.flags & XH_OUTPUT_BROKEN;
  xh_buffer_deinit(&spelled);
}

void put_thread_packets(xh_output *out, uint32_t sequence, const xh_thread *thread, uint64_t time) {
  put_defaults(out, sequence, time);
  Perfetto__ThreadDescriptor described = PERFETTO__THREAD_DESCRIPTOR__INIT;
  SET(described, pid, (int32_t)thread->process_id);
  SET(described, tid, thread->thread_id);
  Perfetto__TrackDescriptor track = PERFETTO__TRACK_DESCRIPTOR__INIT;
  SET(track, uuid, thread_track(sequence));
  track.thread = &described;
  put_track(out, sequence, &track, &described.thread_name, thread->name);
}

void put_process_packet(xh_output *out, uint32_t sequence, const xh_thread *thread) {
  Perfetto__ProcessDescriptor described = PERFETTO__PROCESS_DESCRIPTOR__INIT;
  SET(described, pid, (int32_t)thread->process_id);
  Perfetto__TrackDescriptor track = PERFETTO__TRACK_DESCRIPTOR__INIT;
  SET(track, uuid, thread_track(sequence) + 1);
  track.process = &described;
  put_track(out, sequence, &track, &described.process_name, thread->process_name);
}
