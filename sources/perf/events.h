/* The events of a recording: how their records are laid out, and what they are called. */
#ifndef PERF_EVENTS_H
#define PERF_EVENTS_H

#include "perf/layout.h"

#include <xhost/kit/strings.h>
#include <xhost/source.h>

enum { EVENT_HARDWARE = 0, EVENT_SOFTWARE = 1, EVENT_CACHE = 3 };
enum { SOFTWARE_CPU_CLOCK = 0, SOFTWARE_TASK_CLOCK = 1, SOFTWARE_DUMMY = 9 };

typedef struct perf_event {
  const char *name;
  const char *generic_name; /* "cycles", whatever `name` is; NULL unless all machines have it */
  uint32_t type;
  uint64_t config; /* without the kind of core, on a machine that has several */
  uint64_t config1;
  uint64_t fixed_period; /* 0 if the kernel aimed at a frequency */
  uint64_t fields;       /* SAMPLE_* */
  uint64_t read_format;
  uint64_t branch_filter;
  size_t id_offset;          /* in a sample; SIZE_MAX if it has none */
  size_t time_offset;        /* in a sample */
  size_t trailer_time_depth; /* from the end of any other record; 0 if it has no time */
  uint64_t sample_count;
  bool is_chosen;
} perf_event;

/* Zero it, and set `feed`. */
typedef struct event_table {
  const xh_feed *feed;
  XH_VECTOR(perf_event) all;
  xh_map by_id;
  xh_strings names;
  bool lacks_times; /* some records have none, so only the file's order is left */
} event_table;

/* Each is false after reporting why. `ids` is the event's 64-bit ids. */
bool events_add(event_table *events, cursor attribute, cursor ids, uint64_t place);
bool events_name(event_table *events, uint32_t event, xh_text name);

/* The event that a kernel record belongs to, and the time to order it by. XH_NONE if it is too
 * short or of no known event. */
uint32_t events_identify(const event_table *events, const perf_record *record, uint64_t *time);

void events_deinit(event_table *events);

#endif
