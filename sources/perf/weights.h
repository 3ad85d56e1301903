/* What a sample adds to each metric: its period, or how far the counters that it carries have moved
 * since they were last read. */
#ifndef PERF_WEIGHTS_H
#define PERF_WEIGHTS_H

#include "perf/fields.h"

typedef XH_VECTOR(xh_weight) weight_list;

/* A zeroed one has seen no counter. */
typedef struct counter_table {
  xh_map streams; /* numbers for ids */
  xh_map by_stream_and_thread;
  XH_VECTOR(uint64_t) values;
} counter_table;

/* Appends one weight for each wanted metric that the sample counts in. False when memory runs out.
 */
bool weigh_sample(counter_table *counters, event_table *events, const perf_event *event,
                  const sample_fields *sample, weight_list *weights);

void counters_deinit(counter_table *counters);

#endif
