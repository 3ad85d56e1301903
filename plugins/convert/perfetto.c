/* Perfetto's protobuf: a track event for each record.
 *
 * Packing a message takes far longer than all else, and most packets differ from an earlier one in
 * their time alone. So the rest of such a packet, its tail, is packed once and then copied. */
#include "details.h"
#include "perfetto_notes.h"

#include <xhost/formats/chrome.h>
#include <xhost/formats/perfetto_marks.h>

enum { SLICE_BEGIN = 1, SLICE_END = 2, INSTANT = 3 };
enum { FIRST_SEQUENCE = 2, GIGAHERTZ = 1000000000, LONGEST_PLAIN_PACKET = 64 };

typedef struct packet_tail {
  uint8_t bytes[31];
  uint8_t size; // 0 until it is packed
} packet_tail;

typedef struct track {
  uint64_t clock;    // the latest time so far, from which the next packet counts
  uint32_t sequence; // 0 before its first record
  packet_tail exit;
} track;

typedef struct perfetto_state {
  uint64_t frequency;
  XH_VECTOR(track) tracks; // by thread
  uint32_t track_count;
  xh_map processes;
  xh_map entry_numbers; // by thread and function
  XH_VECTOR(packet_tail) entries;
  xh_namesakes namesakes;
  event_notes notes;
  bool has_wide_process;
} perfetto_state;

static void perfetto_begin(void *state, const conversion *job) {
  perfetto_state *self = state;
  self->frequency = xh_assumed_frequency(job->host);
  xh_put(job->out, XH_PERFETTO_OPENING);
}

static bool open_track(perfetto_state *self, const conversion *job, uint32_t index, uint64_t time) {
  const xh_thread *thread = xh_thread_of(job->host, index);
  uint32_t sequence = FIRST_SEQUENCE + self->track_count++;
  self->tracks.items[index] = (track){.clock = time, .sequence = sequence};
  self->has_wide_process |= thread->process_id != (int32_t)thread->process_id;
  size_t known = self->processes.count;
  uint32_t process = xh_map_number(&self->processes, (uint64_t)thread->process_id);
  if (process == known)
    put_process_packet(job->out, sequence, thread);
  put_thread_packets(job->out, sequence, thread, time);
  return process != XH_NONE;
}

// Where the tail of the record's packet is kept, if it has nothing special. NULL when memory runs
// out.
static packet_tail *tail_of(perfetto_state *self, const xh_record *record) {
  if (!xh_is_entry(record))
    return &self->tracks.items[record->thread].exit;
  uint32_t number =
      xh_map_number(&self->entry_numbers, xh_pair_key(record->thread, record->function));
  return number != XH_NONE && XH_EXTEND(self->entries, (size_t)number + 1)
             ? &self->entries.items[number]
             : NULL;
}

static void put_plain_packet(xh_output *out, uint64_t step, const packet_tail *tail) {
  char *packet = xh_room(out, LONGEST_PLAIN_PACKET);
  packet[0] = PACKET_TAG;
  packet[2] = TIMESTAMP_TAG;
  char *rest = varint(packet + 3, step);
  memcpy(rest, tail, sizeof *tail);
  out->cursor = rest + tail->size;
  packet[1] = (char)(out->cursor - packet - 2);
}

// Fills in `tail`, unless that is NULL.
static bool put_whole_packet(perfetto_state *self, const conversion *job, const xh_record *record,
                             const xh_detail *detail, uint64_t time, packet_tail *tail) {
  const track *own = &self->tracks.items[record->thread];
  event_name_room room;
  const char *name = xh_is_entry(record) ? xh_name_of(job->host, record->function)
                     : is_event(record)  ? event_name(job, record, detail, room)
                                         : NULL;
  uint32_t rank = xh_is_entry(record) ? xh_namesake_rank(&self->namesakes, record->function,
                                                         (xh_text){name, strlen(name)})
                                      : 1;
  Perfetto__TrackEvent event = PERFETTO__TRACK_EVENT__INIT;
  SET(event, type, xh_is_entry(record) ? SLICE_BEGIN : xh_is_exit(record) ? SLICE_END : INSTANT);
  if (!rank || !notes_begin(&self->notes, own->sequence, &event, name) ||
      !notes_add(&self->notes, record, detail, rank - 1))
    return false;
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  SET(packet, trusted_packet_sequence_id, own->sequence);
  SET(packet, sequence_flags, NEEDS_INCREMENTAL_STATE);
  packet.track_event = &event;
  if (tail && rank == 1)
    tail->size = (uint8_t)perfetto__trace_packet__pack(&packet, tail->bytes);
  // The incremental clock cannot step back.
  if (time < own->clock)
    SET(packet, timestamp_clock_id, BOOT_CLOCK);
  SET(packet, timestamp, time < own->clock ? time : time - own->clock);
  return notes_put_packet(&self->notes, job->out, packet);
}

static bool put_record(perfetto_state *self, const conversion *job, const xh_record *record,
                       const xh_detail *detail) {
  uint64_t time = self->frequency == GIGAHERTZ
                      ? record->time
                      : xh_rescale(record->time, self->frequency, GIGAHERTZ);
  if (!XH_EXTEND(self->tracks, (size_t)record->thread + 1))
    return false;
  track *own = &self->tracks.items[record->thread];
  if (!own->sequence && !open_track(self, job, record->thread, time))
    return false;
  bool is_plain = !detail && !record->flags && !is_event(record) && time >= own->clock;
  packet_tail *tail = is_plain ? tail_of(self, record) : NULL;
  if (tail && tail->size)
    put_plain_packet(job->out, time - own->clock, tail);
  else if (!put_whole_packet(self, job, record, detail, time, tail))
    return false;
  own->clock = time > own->clock ? time : own->clock;
  return true;
}

static bool perfetto_write(void *state, const conversion *job, const xh_batch *batch) {
  XH_EACH (xh_record, record, batch->items) {
    if (is_known(record) && !put_record(state, job, record, xh_detail_of(batch, record)))
      return false;
  }
  return true;
}

static bool perfetto_end(void *state, const conversion *job) {
  const perfetto_state *self = state;
  if (self->has_wide_process)
    xh_report(job->host, XH_WARNING,
              "perfetto keeps only 32 bits of a process id, and some here are larger");
  return true;
}

static void perfetto_deinit(void *state) {
  perfetto_state *self = state;
  free(self->tracks.items);
  free(self->entries.items);
  xh_map_deinit(&self->processes);
  xh_map_deinit(&self->entry_numbers);
  xh_namesakes_deinit(&self->namesakes);
  notes_deinit(&self->notes);
}

const writer perfetto_writer = {.name = "perfetto",
                                .state_size = sizeof(perfetto_state),
                                .wants = XH_WANT_BALANCED,
                                .partial_ends = ENDS_MARKED,
                                .is_binary = true,
                                .begin = perfetto_begin,
                                .write = perfetto_write,
                                .end = perfetto_end,
                                .deinit = perfetto_deinit};
