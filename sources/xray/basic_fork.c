#include "xray/basic_fork.h"

#include <xhost/events.h>

// A skewed clock catches up within a few records.
enum { TOO_LONG_FOR_SKEW = 8 };

// A copy that does not begin with its thread's first record comes behind a full buffer.
enum { SMALLEST_BUFFER_BYTES = 64 * BASIC_RECORD_SIZE };

static bool begins_child(const basic_stretch *stretch, basic_record record) {
  return stretch->offset > SMALLEST_BUFFER_BYTES && record.thread == record.process &&
         xh_map_find(stretch->threads, basic_thread_key(record)) == XH_NONE;
}

size_t basic_repeated_records(const basic_history *thread, basic_stretch stretch) {
  basic_record first = basic_function_at(stretch.bytes, stretch.is_big_endian);
  basic_record previous = first;
  // A child that calls nothing shows only in that the thread starts again with calls still running,
  // or comes a long way back to its very last record.
  bool starts_again = basic_is_same_event(first, thread->first);
  bool is_sure = stretch.has_seen_other_process;
  int64_t running = 0;
  size_t through_last = 0; // up to a copy of the thread's last record, with its arguments
  for (size_t at = 0; at < stretch.count; at++) {
    basic_record record =
        basic_record_at(stretch.bytes + at * BASIC_RECORD_SIZE, stretch.is_big_endian);
    if (record.type == BASIC_ARGUMENT) {
      through_last += at && through_last == at;
      continue;
    }
    // The child's copy runs straight into the child's own records.
    if (record.type == BASIC_FUNCTION && record.process != first.process && !through_last) {
      bool is_copy = record.value >= previous.value &&
                     (at >= TOO_LONG_FOR_SKEW || begins_child(&stretch, record) || starts_again);
      return is_copy ? at : 0;
    }
    // A longer copy holds all of the one before it.
    if (through_last)
      return is_sure || record.process != first.process ? through_last : 0;
    if (record.type != BASIC_FUNCTION || record.thread != first.thread ||
        record.value < previous.value)
      return starts_again && running > 0 ? at : 0;
    if (record.value > thread->last.value)
      return 0;
    running += record.kind == XH_RECORD_EXIT || record.kind == XH_RECORD_TAIL_EXIT ? -1 : 1;
    if (basic_is_same_event(record, thread->last)) {
      through_last = at + 1;
      is_sure |= (starts_again && running > 0) || at >= TOO_LONG_FOR_SKEW;
    }
    previous = record;
  }
  if (stretch.may_continue && stretch.count < BASIC_MAX_HELD)
    return BASIC_UNDECIDED;
  if (through_last)
    return is_sure ? through_last : 0;
  return starts_again && running > 0 ? stretch.count : 0;
}
