// Keeps the arguments and results of the chosen function's calls until the tail is known.
#ifndef TAIL_ARGUMENTS_H
#define TAIL_ARGUMENTS_H

#include <xhost/kit/spool.h>
#include <xhost/kit/strings.h>
#include <xhost/views/tail.h>
#include <xhost/xhost.h>

// One value of one call.
typedef struct observation {
  uint64_t bits;     // a whole number, the bytes of a real one, or the hash of a text
  uint64_t duration; // of its call
  uint64_t text_at;  // index in argument_log.texts
  uint32_t argument; // index in argument_log.names
  uint16_t type;     // XH_VALUE_*
  uint16_t text_size;
} observation;

// Those of a call that is still running.
typedef struct pending_values {
  XH_VECTOR(observation) kept;
  uint32_t position; // of the next value
  uint64_t seen;     // a bit for each argument
} pending_values;

typedef struct argument_log {
  const xh_host *host;
  xh_strings names;
  xh_spool observations;
  xh_spool texts;        // of bytes
  xh_strings read_texts; // what xh_tail_value_of has returned
  bool has_more_names;   // than XH_TAIL_MOST_ARGUMENTS
} argument_log;

// All are false after a failure, which they have reported.
bool xh_tail_note_values(argument_log *log, pending_values *pending, xh_array values);
bool xh_tail_keep_values(argument_log *log, const pending_values *pending, uint64_t duration);
bool xh_tail_value_of(argument_log *log, const observation *seen, xh_value *value);

void xh_tail_arguments_deinit(argument_log *log);

#endif
