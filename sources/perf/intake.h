/* Reads a recording's files block by block, and keeps the records whose order matters in a queue
 * until no earlier one can follow.
 *
 * A file is surveyed first for the earliest time after each block, so no more is held than its
 * disorder requires. A pipe cannot be, and is trusted to mark its rounds. So is a file of user
 * copies, whose records take long to find and little room to hold. */
#ifndef PERF_INTAKE_H
#define PERF_INTAKE_H

#include "perf/header.h"
#include "perf/queue.h"

typedef struct recording_part {
  byte_source source;
  record_stream stream;
  XH_VECTOR(uint64_t) floors; /* the earliest time in each block and all that follow it */
  size_t blocks_read;
  uint64_t horizon; /* nothing earlier is still unread */
  bool has_ended;
} recording_part;

/* Zero it, and fill in the fields above the gap. */
typedef struct intake {
  perf_header header;
  XH_VECTOR(recording_part) parts;
  bool keeps_user_copies;
  bool keeps_switches;

  record_queue queue;
  uint64_t horizon; /* the lowest of the parts' */
  uint64_t latest_time;
  uint64_t latest_time_of_last_round;
  size_t capacity;       /* the bytes to hold before records must leave, in order or not */
  uint64_t damage_place; /* where stray bytes begin; 0 if nowhere */
  bool is_surveyed;
  bool has_ended;
  bool has_aux_trace;
} intake;

/* Each is false after reporting why. */
bool intake_start(intake *input);
bool intake_read_block(intake *input);

static inline bool intake_is_full(const intake *input) {
  return input->queue.bytes > input->capacity;
}

/* The earliest record, if it may leave the queue. */
static inline const queued_record *intake_peek(const intake *input) {
  const queued_record *first = record_queue_first(&input->queue);
  return first && (first->time <= input->horizon || intake_is_full(input)) ? first : NULL;
}

void intake_deinit(intake *input);

#endif
