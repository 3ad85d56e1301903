/* Gathers a sample from its lines, and passes it on. All functions that return bool are false
 * after reporting why. */
#ifndef PERF_SCRIPT_SAMPLE_H
#define PERF_SCRIPT_SAMPLE_H

#include "events.h"
#include "places.h"

typedef struct level {
  place code;
  uint32_t line;
  const char *file; /* from the field srcline, or NULL */
} level;

typedef struct known_thread {
  uint32_t index;
  const char *command;
} known_thread;

/* Zero it. */
typedef struct sample_builder {
  place_table places;
  event_table events;
  xh_map processes; /* by thread id, where a record says */
  xh_map thread_numbers;
  XH_VECTOR(known_thread) threads;

  bool is_begun;
  bool is_wanted;
  bool has_chain; /* its levels come from a chain, and not from its first line */
  int32_t process_id;
  xh_sample sample;
  xh_weight weight;
  XH_VECTOR(level) levels;
  XH_VECTOR(xh_branch) branches;
  XH_VECTOR(xh_address) addresses;
  XH_VECTOR(xh_frame) frames;
} sample_builder;

/* Ends the sample before it. It stands for `count` equal ones. */
bool sample_begin(sample_builder *builder, const heading *head, uint64_t count);
/* `number` is the line's, for messages. */
bool sample_add_level(sample_builder *builder, const place *code, uint64_t number);
bool sample_add_branches(sample_builder *builder, xh_text text, uint64_t number);
bool sample_add_source(sample_builder *builder, xh_text text);
bool sample_end(sample_builder *builder);
void sample_builder_deinit(sample_builder *builder);

#endif
