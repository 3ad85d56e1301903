/* One reading of a set of inputs, and all that is learnt from it. */
#ifndef RUN_ANALYSIS_H
#define RUN_ANALYSIS_H

#include "accountant/results.h"
#include "cli/host_options.h"
#include "host/loader.h"
#include "input/file.h"
#include "samples/samples.h"

#define WANT_ANY_STREAM (XH_WANT_RECORDS | XH_WANT_CALLS | XH_WANT_SAMPLES)
#define WANT_ANY_RESULT (WANT_ANY_STATS | WANT_ANY_TREE | XH_WANT_RANGES | XH_WANT_REPAIRS)
#define WANT_ANY_FORM (XH_WANT_BALANCED | XH_WANT_TIME_ORDER | XH_WANT_FIRST_TIME)

/* The part of an input that plugins do not see. */
typedef struct input_state {
  const xh_source *source;
  uint32_t format_flags; /* XH_FORMAT_* */
  XH_VECTOR(xh_fact) facts;
  input_file *file;      /* while it is open */
  struct reader *reader; /* likewise */
  bool was_opened;
} input_state;

typedef struct analysis {
  host_options options;
  loader *plugins;
  unsigned workers;
  xh_trace trace;
  xh_input *inputs;
  input_state *input_states;
  xh_strings text; /* of facts */
  symbols *names;
  thread_table threads;
  repair_log repairs;
  filter *rules;
  shared_results results;
  sample_accountant *samples;
} analysis;

/* Someone who takes streams. */
typedef struct subscriber {
  uint32_t wants;
  bool is_parallel;
  void *context;
  /* `stream` is one XH_WANT_*. False once it takes no more. */
  bool (*deliver)(void *context, uint32_t stream, xh_batch batch, unsigned worker);
  /* Whether it is still going to read results. */
  bool (*is_alive)(void *context);
} subscriber;

/* Opens each input far enough to know its format. Without inputs it reads nothing, but its services
 * still answer. `options` is copied, and what it points to must outlive the analysis. */
analysis *analysis_create(const host_options *options, loader *plugins, failure *error);
void analysis_destroy(analysis *study);

/* Fails, in words about `who`, if an input cannot give what is wanted and needed. */
bool analysis_can_feed(const analysis *study, const char *who, uint32_t wants, uint32_t needs,
                       failure *error);

/* The one pass. `subscribers` is of `subscriber`. */
bool analysis_run(analysis *study, xh_array subscribers, failure *error);

/* Widens the trace's span to times in an input's ticks. An empty window changes nothing. */
void analysis_note_times(analysis *study, uint32_t input, time_window seen);

static inline clock_change analysis_clock(const analysis *study, uint32_t input) {
  return (clock_change){study->inputs[input].frequency, study->trace.frequency};
}

#endif
