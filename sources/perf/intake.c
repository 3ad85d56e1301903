#include "perf/intake.h"

#include "base/limits.h"
#include "perf/fields.h"

#include <xhost/kit/feed.h>

enum { BLOCK_SIZE = 1 << 15 };

static const xh_feed *feed_of(const intake *input) { return input->header.events->feed; }

static bool is_ordered(const intake *input, uint32_t type) {
  return type == RECORD_SAMPLE || changes_machine(type) || type == RECORD_DEFERRED_CHAIN ||
         (input->keeps_switches && is_only_of_waits(type));
}

// SIZE_MAX if the record has none, or is too short.
static size_t user_copy_offset(const perf_event *event, const perf_record *record) {
  if (record->type != RECORD_SAMPLE || !has_user_copies(event))
    return SIZE_MAX;
  cursor rest = record->body;
  sample_fields skipped;
  take_sample_fields(event, &rest, &skipped);
  return rest.is_overrun ? SIZE_MAX : record->body.left - rest.left;
}

static size_t trim_user_copy(const void *context, const perf_record *start) {
  const event_table *events = context;
  uint64_t time;
  uint32_t event = start->type == RECORD_SAMPLE ? events_identify(events, start, &time) : XH_NONE;
  return event == XH_NONE ? SIZE_MAX : user_copy_offset(&events->all.items[event], start);
}

typedef int32_t record_handler(intake *input, recording_part *part, const perf_record *record);

// XH_OK if more may follow, XH_DONE or XH_FAILED.
static inline int32_t read_block(intake *input, recording_part *part, record_stream *stream,
                                 record_handler *handle) {
  int32_t status = XH_OK;
  for (size_t size = 0; size < BLOCK_SIZE && status == XH_OK;) {
    perf_record record;
    status = record_stream_next(stream, &record);
    if (status == XH_OK) {
      size += RECORD_HEADER_SIZE + record.body.left;
      status = handle(input, part, &record);
    }
  }
  return status;
}

static int32_t survey_record(intake *input, recording_part *part, const perf_record *record) {
  if (!is_ordered(input, record->type))
    return header_take_record(&input->header, record) ? XH_OK : XH_FAILED;
  uint64_t time, *floor = &part->floors.items[part->floors.count - 1];
  uint32_t event = events_identify(input->header.events, record, &time);
  if (event == XH_NONE)
    return XH_OK;
  input->header.events->all.items[event].sample_count += record->type == RECORD_SAMPLE;
  if (time < *floor)
    *floor = time;
  return XH_OK;
}

static bool survey(intake *input, recording_part *part) {
  record_stream stream = part->stream;
  stream.counts_repairs = false;
  int32_t status = XH_OK;
  while (status == XH_OK)
    status = XH_PUSH(part->floors, UINT64_MAX) ? read_block(input, part, &stream, survey_record)
                                               : xh_feed_out_of_memory(feed_of(input));
  record_stream_deinit(&stream);
  if (status == XH_FAILED)
    return false;
  uint64_t *floors = part->floors.items;
  for (size_t i = part->floors.count - 1; i > 0; i--)
    if (floors[i] < floors[i - 1])
      floors[i - 1] = floors[i];
  part->horizon = floors[0];
  return true;
}

bool intake_start(intake *input) {
  recording_part *first = input->parts.items;
  bool is_sequential = first->source.is_sequential;
  bool is_sparse =
      input->header.events->has_user_copies && !is_sequential && !first->source.member_path;
  input->is_surveyed = !is_sequential && !is_sparse;
  input->capacity = is_sequential ? MAX_PERF_UNMARKED_BYTES : MAX_PERF_HELD_BYTES;
  first->stream.trimmer = is_sparse ? trim_user_copy : NULL;
  first->stream.trimmer_context = input->header.events;
  for (size_t i = 0; i < input->parts.count; i++) {
    recording_part *part = &input->parts.items[i];
    part->stream.source = &part->source;
    part->stream.counts_repairs = true;
    if (input->is_surveyed && !survey(input, part))
      return false;
  }
  return true;
}

static bool add_with_user_copy(intake *input, perf_record record, uint64_t time, uint32_t event,
                               size_t offset) {
  cursor rest = record.body;
  record.body = take_part(&rest, offset);
  user_copy copy = {NULL, record.place + RECORD_HEADER_SIZE + offset, (uint32_t)record.omitted,
                    rest.is_big_endian};
  if (input->keeps_user_copies && !record.omitted && !user_copy_init(&copy, rest))
    return false;
  bool is_added = record_queue_add(&input->queue, &record, time, event,
                                   input->keeps_user_copies ? &copy : NULL);
  user_copy_release(&copy);
  return is_added;
}

static int32_t enqueue(intake *input, const perf_record *record) {
  uint64_t time;
  uint32_t event = events_identify(input->header.events, record, &time);
  if (event == XH_NONE) {
    count_malformed_record(feed_of(input), record->place);
    return XH_OK;
  }
  if (!input->is_surveyed)
    input->header.events->all.items[event].sample_count += record->type == RECORD_SAMPLE;
  if (time > input->latest_time)
    input->latest_time = time;
  size_t offset = user_copy_offset(&input->header.events->all.items[event], record);
  if (offset != SIZE_MAX && offset == record->body.left + record->omitted) {
    count_malformed_record(feed_of(input), record->place);
    return XH_OK;
  }
  bool is_added = offset == SIZE_MAX ? record_queue_add(&input->queue, record, time, event, NULL)
                                     : add_with_user_copy(input, *record, time, event, offset);
  return is_added ? XH_OK : xh_feed_out_of_memory(feed_of(input));
}

static void count_losses(const xh_feed *feed, const perf_record *record) {
  cursor body = record->body;
  bool is_of_records = record->type == RECORD_LOST;
  if (is_of_records)
    take_u64(&body); // the event
  uint64_t count = take_u64(&body);
  if (count && is_of_records)
    feed->repair(feed, "lost_records", "records lost while recording", count, record->place);
  else if (count && !(record->misc & MISC_LOST_TO_FILTER))
    feed->repair(feed, "lost_samples", "samples lost while recording", count, record->place);
}

// In a round perf empties each buffer once. A buffer that was emptied early in this round may still
// hold records from its time, but none from the round before.
static void finish_round(intake *input, recording_part *part) {
  part->horizon = input->latest_time_of_last_round;
  input->latest_time_of_last_round = input->latest_time;
}

static int32_t take_record(intake *input, recording_part *part, const perf_record *record) {
  uint32_t type = record->type;
  if (is_ordered(input, type))
    return enqueue(input, record);
  if (type == RECORD_LOST || type == RECORD_LOST_SAMPLES)
    count_losses(feed_of(input), record);
  input->has_aux_trace |= type == RECORD_AUX_TRACE;
  if (input->is_surveyed)
    return XH_OK;
  if (type == RECORD_FINISHED_ROUND)
    finish_round(input, part);
  if (type == RECORD_FINISHED_ROUND || type == RECORD_FINISHED_INIT) // so it does mark its rounds
    input->capacity = MAX_PERF_HELD_BYTES;
  return header_take_record(&input->header, record) ? XH_OK : XH_FAILED;
}

static recording_part *furthest_behind(const intake *input) {
  recording_part *found = NULL;
  for (size_t i = 0; i < input->parts.count; i++) {
    recording_part *part = &input->parts.items[i];
    if (!part->has_ended && (!found || part->horizon < found->horizon))
      found = part;
  }
  return found;
}

bool intake_read_block(intake *input) {
  recording_part *part = furthest_behind(input);
  int32_t status = read_block(input, part, &part->stream, take_record);
  if (status != XH_FAILED && !record_queue_seal(&input->queue))
    status = xh_feed_out_of_memory(feed_of(input));
  if (++part->blocks_read < part->floors.count)
    part->horizon = part->floors.items[part->blocks_read];
  if (status != XH_OK) {
    part->has_ended = true;
    if (part->stream.is_damaged)
      input->damage_place = part->stream.place;
    record_stream_deinit(&part->stream);
  }
  part = furthest_behind(input);
  input->has_ended = !part;
  input->horizon = part ? part->horizon : UINT64_MAX;
  return status != XH_FAILED;
}

void intake_deinit(intake *input) {
  for (size_t i = 0; i < input->parts.count; i++) {
    recording_part *part = &input->parts.items[i];
    record_stream_deinit(&part->stream);
    free(part->source.member_path);
    free(part->floors.items);
  }
  free(input->parts.items);
  record_queue_deinit(&input->queue);
}
