/* Takes a sample record apart. */
#ifndef PERF_FIELDS_H
#define PERF_FIELDS_H

#include "perf/events.h"

enum { BRANCH_SIZE = 24 };

/* What the event does not record is left as it was, or empty. */
typedef struct sample_fields {
  uint64_t address;
  uint64_t time;
  uint64_t period;
  uint32_t process_id;
  uint32_t thread_id;
  uint32_t cpu;
  cursor counters;
  cursor chain;
  cursor raw;
  cursor branches;
} sample_fields;

/* Stops where a user copy would start. If the record is too short, its cursor says so. */
void take_sample_fields(const perf_event *event, cursor *from, sample_fields *sample);

static inline bool carries_counters(const perf_event *event) {
  return event->fields & SAMPLE_READ && event->read_format & READ_ID;
}

typedef struct counter_reading {
  uint64_t id;
  uint64_t value;
} counter_reading;

/* From sample_fields.counters. */
counter_reading take_counter(cursor *from, uint64_t read_format);

typedef struct record_origin {
  uint32_t process_id;
  uint32_t thread_id;
  uint32_t cpu;
} record_origin;

/* From the trailer that records other than samples have. */
record_origin take_origin(const perf_event *event, cursor *trailer);

#endif
