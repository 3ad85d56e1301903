/* A sample on its way from its record to a batch. */
#ifndef PERF_SAMPLE_H
#define PERF_SAMPLE_H

#include "perf/fields.h"
#include "perf/unfinished.h"
#include "perf/user_copy.h"

typedef struct taken_sample {
  const perf_event *event;
  sample_fields fields;
  user_copy copy;
  uint64_t place;
  uint32_t mode;
  uint32_t task;       /* in the machine */
  const char *command; /* of that task, when the sample was taken */
  xh_array weights;
  cursor user_chain; /* of a deferred chain, once it has followed */
  stack_end end;     /* unless the unwinder is still to say */
} taken_sample;

/* A copy that outlives the record, without its counters and raw data. NULL when memory runs out. */
taken_sample *sample_hold(const taken_sample *sample);
/* The bytes that a held copy takes. */
size_t sample_size(const taken_sample *sample);
/* Takes NULL too. */
void sample_destroy(taken_sample *held);

#endif
