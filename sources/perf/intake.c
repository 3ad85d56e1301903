#include "perf/intake.h"

#include "base/limits.h"

#include <xhost/kit/feed.h>

enum { BLOCK_SIZE = 1 << 15 };

static const xh_feed *feed_of(const intake *input) { return input->header.events->feed; }

static bool is_ordered(uint32_t type) {
  return type == RECORD_SAMPLE || type == RECORD_MMAP || type == RECORD_MMAP2 ||
         type == RECORD_COMM || type == RECORD_FORK || type == RECORD_KERNEL_FUNCTION;
}

void count_malformed_record(const xh_feed *feed, uint64_t place) {
  feed->repair(feed, "malformed_records", "malformed records skipped", 1, place);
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
  if (!is_ordered(record->type))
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
  input->is_surveyed = !input->parts.items[0].source.is_sequential;
  input->capacity = input->is_surveyed ? MAX_PERF_HELD_BYTES : MAX_PERF_UNMARKED_BYTES;
  for (size_t i = 0; i < input->parts.count; i++) {
    recording_part *part = &input->parts.items[i];
    part->stream.source = &part->source;
    part->stream.counts_repairs = true;
    if (input->is_surveyed && !survey(input, part))
      return false;
  }
  return true;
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
  return record_queue_add(&input->queue, record, time, event)
             ? XH_OK
             : xh_feed_out_of_memory(feed_of(input));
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
  if (is_ordered(type))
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
