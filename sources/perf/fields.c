#include "perf/fields.h"

static inline uint64_t take_field(cursor *from, uint64_t is_present) {
  return is_present ? take_u64(from) : 0;
}

// A group has its times before the counters, and a single counter has them after its value.
static cursor take_counters(cursor *from, uint64_t format) {
  if (!(format & READ_GROUP))
    return take_list(from, 1, 8 + size_of_fields(format & (READ_TIMES | READ_ID | READ_LOST)));
  uint64_t count = take_u64(from);
  take_bytes(from, size_of_fields(format & READ_TIMES));
  return take_list(from, count, 8 + size_of_fields(format & (READ_ID | READ_LOST)));
}

counter_reading take_counter(cursor *from, uint64_t read_format) {
  counter_reading reading = {.value = take_u64(from)};
  take_bytes(from, read_format & READ_GROUP ? 0 : size_of_fields(read_format & READ_TIMES));
  reading.id = take_field(from, read_format & READ_ID);
  take_field(from, read_format & READ_LOST);
  return reading;
}

void take_sample_fields(const perf_event *event, cursor *from, sample_fields *sample) {
  uint64_t fields = event->fields;
  take_field(from, fields & SAMPLE_IDENTIFIER);
  sample->address = take_field(from, fields & SAMPLE_IP);
  if (fields & SAMPLE_TID) {
    sample->process_id = take_u32(from);
    sample->thread_id = take_u32(from);
  }
  sample->time = take_field(from, fields & SAMPLE_TIME);
  take_field(from, fields & SAMPLE_ADDRESS);
  take_field(from, fields & SAMPLE_ID);
  take_field(from, fields & SAMPLE_STREAM_ID);
  cursor cpu = take_list(from, !!(fields & SAMPLE_CPU), 8);
  sample->cpu = take_u32(&cpu);
  sample->period = fields & SAMPLE_PERIOD ? take_u64(from) : event->fixed_period;
  sample->counters = fields & SAMPLE_READ ? take_counters(from, event->read_format) : (cursor){0};
  sample->chain = take_list(from, take_field(from, fields & SAMPLE_CHAIN), 8);
  sample->raw = fields & SAMPLE_RAW ? take_part(from, take_u32(from)) : (cursor){0};
  uint64_t branch_count = take_field(from, fields & SAMPLE_BRANCHES);
  take_field(from, fields & SAMPLE_BRANCHES && event->branch_filter & BRANCHES_HAVE_INDEX);
  sample->branches = take_list(from, branch_count, BRANCH_SIZE);
  if (event->branch_filter & BRANCHES_HAVE_COUNTERS)
    take_items(from, branch_count, 8);
}

record_origin take_origin(const perf_event *event, cursor *trailer) {
  uint64_t fields = event->fields;
  cursor ids = take_list(trailer, !!(fields & SAMPLE_TID), 8);
  take_bytes(trailer, size_of_fields(fields & (SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID)));
  record_origin origin = {.cpu = fields & SAMPLE_CPU ? take_u32(trailer) : 0};
  origin.process_id = take_u32(&ids);
  origin.thread_id = take_u32(&ids);
  return origin;
}
