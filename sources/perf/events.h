/* The events of a recording: how their records are laid out, and what they are called. */
#ifndef PERF_EVENTS_H
#define PERF_EVENTS_H

#include "perf/layout.h"

#include <xhost/kit/strings.h>
#include <xhost/source.h>

enum { EVENT_HARDWARE = 0, EVENT_SOFTWARE = 1, EVENT_TRACEPOINT = 2, EVENT_CACHE = 3 };
enum { SOFTWARE_CPU_CLOCK = 0, SOFTWARE_TASK_CLOCK = 1, SOFTWARE_SWITCHES = 3, SOFTWARE_DUMMY = 9 };

enum { READ_TIMES = 0x3, READ_ID = 0x4, READ_GROUP = 0x8, READ_LOST = 0x10 };
enum {
  BRANCHES_ARE_ALL = 1 << 3,
  BRANCHES_ARE_CALL_STACK = 1 << 11,
  BRANCHES_HAVE_INDEX = 1 << 17,
  BRANCHES_HAVE_COUNTERS = 1 << 19
};

/* The metrics that an event counts in; see metrics.h. */
typedef enum metric_role {
  METRIC_OF_KIND,
  METRIC_OF_NAME,
  METRIC_OF_WISH,
  METRIC_ROLES
} metric_role;

typedef struct event_metric {
  uint32_t index;
  uint32_t event_count;
  bool exists;
  bool sums_periods; /* or else it counts samples */
} event_metric;

static inline bool is_same_metric(event_metric left, event_metric right) {
  return left.exists && right.exists && left.index == right.index;
}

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
  uint64_t user_registers;   /* a bit for each that its samples have */
  size_t id_offset;          /* in a sample; SIZE_MAX if it has none */
  size_t time_offset;        /* in a sample */
  size_t trailer_time_depth; /* from the end of any other record; 0 if it has no time */
  uint64_t sample_count;
  bool is_inherited;
  bool records_switches;
  bool is_wished; /* --event names it */
  bool is_summed; /* for the closing note: it has samples in the foremost metric */
  event_metric metrics[METRIC_ROLES];
  event_metric wanted[METRIC_ROLES]; /* those that the run uses, once each */
  uint32_t wanted_count;
} perf_event;

static inline bool has_user_copies(const perf_event *event) {
  return event->fields & SAMPLE_USER_REGISTERS && event->fields & SAMPLE_USER_STACK;
}

static inline bool has_call_stack_branches(const perf_event *event) {
  return event->branch_filter & BRANCHES_ARE_CALL_STACK;
}

/* As with -j any_call: the code between two of them need not have run straight through. */
static inline bool has_only_some_branches(const perf_event *event) {
  return event->fields & SAMPLE_BRANCHES &&
         !(event->branch_filter & (BRANCHES_ARE_ALL | BRANCHES_ARE_CALL_STACK));
}

/* As `uname -m` has it; empty if unknown. */
typedef struct machine_name {
  char text[16];
} machine_name;

/* Zero it, and set `feed`. */
typedef struct event_table {
  const xh_feed *feed;
  XH_VECTOR(perf_event) all; /* they never move */
  xh_map by_id;
  xh_strings names;
  event_metric lead;
  machine_name machine;
  bool has_user_copies;
  bool lacks_times; /* some records have none, so only the file's order is left */
} event_table;

/* Each is false after reporting why. `ids` is the event's 64-bit ids. */
bool events_add(event_table *events, cursor attribute, cursor ids, uint64_t place);
bool events_name(event_table *events, uint32_t event, xh_text name);

/* The event that a kernel record belongs to, and the time to order it by. XH_NONE if it is too
 * short or of no known event. */
uint32_t events_identify(const event_table *events, const perf_record *record, uint64_t *time);

void count_malformed_record(const xh_feed *feed, uint64_t place);

void events_deinit(event_table *events);

#endif
