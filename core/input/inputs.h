/* The inputs of one analysis, and the tables that their sources fill. */
#ifndef INPUT_INPUTS_H
#define INPUT_INPUTS_H

#include "accountant/piece.h"
#include "input/file.h"
#include "results/repairs.h"
#include "results/results.h"

enum { MOST_NOTING_INPUTS = 3 };

/* Knows the formats, which the engine does not. */
typedef struct source_catalogue {
  void *context;
  /* NULL if no source claims the input. */
  const xh_source *(*choose)(void *context, const xh_probe *probe, failure *error);
  /* Stores the source's options. */
  bool (*configure)(void *context, const xh_source *source, void *state, failure *error);
  /* As xh_source.review, for an input with these traits. */
  void (*review)(const xh_source *source, uint32_t traits, void *state, const xh_feed *feed,
                 const xh_review *review);
} source_catalogue;

typedef struct input_settings {
  xh_array paths; /* of xh_string */
  xh_array files; /* what to read for each of those; if empty, the paths themselves */
  source_catalogue sources;
  uint64_t frequency; /* 0: as each input says */
  const char *event;
  bool is_strict;
  reading_pace pace;
  unsigned workers;
} input_settings;

/* The part of an input that plugins do not see. */
typedef struct input_state {
  const xh_source *source;
  XH_VECTOR(xh_fact) facts;
  XH_VECTOR(xh_metric) metrics;
  uint32_t lead;         /* among those */
  input_file *file;      /* while it is open */
  struct reader *reader; /* likewise */
  uint32_t noting_rank;  /* among the inputs whose sources have notes, from 1 */
  bool was_opened;
  bool is_narrowed; /* to its tree, since the rest of its ready results cannot be filtered */
} input_state;

/* Set the first three members, and zero the rest. */
typedef struct input_set {
  input_settings settings;
  struct symbols *symbols;
  struct results *results;

  xh_trace trace;
  xh_input *inputs;
  input_state *states;
  thread_table threads;
  repair_log repairs;
  uint32_t wanted;      /* XH_FEED_*; set it before the pass */
  bool has_final_names; /* of threads and processes, from an earlier reading */
  pthread_mutex_t lock; /* of the next three, and of the inputs' counts and facts */
  uint32_t noting_inputs;
  xh_strings texts;
  xh_strings advice; /* that was given for an earlier input */
} input_set;

/* Opens each input far enough to know its format. */
bool inputs_describe(input_set *set, failure *error);
/* For filters and keys: of inputs with ready results, only the trees are used. */
bool inputs_narrow(input_set *set, bool has_window, bool changes_stacks, failure *error);
/* Also safe on a zeroed set. */
void inputs_deinit(input_set *set);

/* As in "a.xray has function calls". */
const char *inputs_what_it_has(const input_set *set, const xh_input *input);

bool inputs_take_name(input_set *set, uint32_t input, naming given, failure *error);

/* Widens the trace's span to times in an input's ticks. An empty window changes nothing. */
void inputs_note_times(input_set *set, uint32_t input, time_window seen);

static inline clock_change inputs_clock(const input_set *set, uint32_t input) {
  return (clock_change){set->inputs[input].frequency, set->trace.frequency};
}

#endif
