/* What events are called, and which of them count the same thing. */
#ifndef PERF_EVENT_NAMES_H
#define PERF_EVENT_NAMES_H

#include "perf/events.h"

static inline bool is_dummy(const perf_event *event) {
  return event->type == EVENT_SOFTWARE && event->config == SOFTWARE_DUMMY;
}

static inline bool is_clock(const perf_event *event) {
  return event->type == EVENT_SOFTWARE &&
         (event->config == SOFTWARE_CPU_CLOCK || event->config == SOFTWARE_TASK_CLOCK);
}

bool count_the_same(const perf_event *left, const perf_event *right);

/* Letter case does not matter. */
bool is_same_name(xh_text left, xh_text right);

static inline xh_text full_name(const perf_event *event) {
  return (xh_text){event->name, strlen(event->name)};
}

/* The "cycles" of "cpu_core/cycles,period=9/u". Empty for "cycles/period=9/u". */
xh_text name_within_device(const perf_event *event);
/* As the user spelled it, without device, terms and modifiers. */
xh_text bare_name(const perf_event *event);
/* The same, but "cycles" also for "cpu-cycles". */
xh_text plain_name(const perf_event *event);

/* Whether a word of --event that is no event's full name stands for this event. */
bool answers_to(const perf_event *event, xh_text word);

#endif
