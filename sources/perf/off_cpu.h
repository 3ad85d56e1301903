/* The metric "off-cpu": the time from when a thread blocks until it runs again. Each such wait is a
 * sample, taken at its end.
 *
 * The times come from the records of --switch-events, or else from the fields of
 * sched:sched_switch. The stack is that of the sample that the switch caused. If no event samples
 * switches, the thread's latest sample stands in. */
#ifndef PERF_OFF_CPU_H
#define PERF_OFF_CPU_H

#include "perf/deferred.h"
#include "perf/machine.h"

#define OFF_CPU_METRIC "off-cpu"

/* Zero it, and set the first three fields. */
typedef struct wait_tracker {
  const event_table *events;
  struct machine *machine;
  deferred_chains *destination;
  uint32_t metric;
  bool has_metric;
  bool has_switch_records;
  bool has_switch_samples;
  XH_VECTOR(struct tracked_thread) threads; /* by the machine's tasks */
  xh_map by_kernel_id;                      /* which differs in a container */
  uint64_t wait_count;
  uint64_t endless_count; /* of waits whose thread was next seen running */
  uint64_t first_endless_place;
} wait_tracker;

/* Adds the metric to the feed, if the recording has what it takes. */
void waits_declare(wait_tracker *waits);

/* Each is false when memory runs out. */
bool waits_see_sample(wait_tracker *waits, const taken_sample *sample);
/* Takes a switch, an exit or a fork. If the record is too short, only its cursor is changed. */
bool waits_apply(wait_tracker *waits, const perf_event *event, perf_record *record, uint64_t time);
/* Ends the waits that outlast the recording. */
bool waits_finish(wait_tracker *waits, uint64_t time);

/* Says what is missing or guessed. */
void waits_report(const wait_tracker *waits);
void waits_deinit(wait_tracker *waits);

#endif
