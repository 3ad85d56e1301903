/* Writes a trace in Chrome's JSON format, which Perfetto and speedscope also open. Times are
 * microseconds from `origin`, with enough decimals to tell any two ticks apart. */
#ifndef XHOST_FORMATS_CHROME_H
#define XHOST_FORMATS_CHROME_H

#include <xhost/events.h>
#include <xhost/formats/marks.h>
#include <xhost/kit/names.h>
#include <xhost/kit/strings.h>

XH_BEGIN_KIT

/* How each file begins, up to its first event. While that is so to the byte, the `chrome` source
 * takes entries and exits in the order of the file, even where the clock ran backwards. */
#define XH_CHROME_OPENING                                                                          \
  "{\"otherData\":{\"generator\":\"xhost\"},\"displayTimeUnit\":\"ns\",\"traceEvents\":["
/* The same for llvm-xray's layout, up to the first name. */
#define XH_TRACE_EVENT_OPENING "{\n  \"traceEvents\": [\n    { \"name\" : "

/* A thread's "pid" and "tid" members, ready to copy. Empty until its first event. */
typedef struct xh_chrome_thread {
  char text[60];
  uint32_t size;
} xh_chrome_thread;

typedef struct xh_chrome {
  uint64_t origin; /* in ticks; set it before the first event */
  /* The rest is the writer's own. */
  xh_output *out;
  xh_names names;
  __extension__ union {
    xh_namesakes namesakes;
    __extension__ struct { /* the same, by the names that it was released with */
      xh_strings shown_names;
      xh_namesake_counts name_uses;
      xh_namesake_counts ranks;
    };
  };
  XH_VECTOR(xh_chrome_thread) threads;
  XH_VECTOR(uint32_t) thread_order; /* by first event */
  uint64_t frequency;
  uint64_t units_per_second; /* of the last decimal */
  uint32_t decimals;
  bool has_event;
  bool has_arguments;
} xh_chrome;

/* The trace's frequency, for formats that cannot count in ticks. If it is unknown, this warns and
 * takes a tick for a nanosecond. */
uint64_t xh_assumed_frequency(const xh_host *host);

/* Writes the start of the file. */
void xh_chrome_init(xh_chrome *chrome, const xh_host *host, xh_output *out);

/* Each of these three begins an event, and is false when memory runs out. Calls and exits get the
 * argument "unwound", "open" or "clipped" from their flags. Of functions that are shown
 * by one name, all but the first get a number in the argument "namesake". */

/* A whole call. */
bool xh_chrome_call(xh_chrome *chrome, const xh_call *call);
/* An entry or an exit. */
bool xh_chrome_record(xh_chrome *chrome, const xh_record *record);
/* A moment on one thread. */
bool xh_chrome_instant(xh_chrome *chrome, const char *name, uint32_t thread, uint64_t time);

/* The same with values, of xh_value. These are the first members of "args", and the event's
 * member "types" has an xh_value_letter for each. So no name of theirs is taken for a mark. */
bool xh_chrome_call_with(xh_chrome *chrome, const xh_call *call, xh_array values);
bool xh_chrome_record_with(xh_chrome *chrome, const xh_record *record, xh_array values);
bool xh_chrome_instant_with(xh_chrome *chrome, const char *name, uint32_t thread, uint64_t time,
                            xh_array values);

/* Adds an argument to the last event. `key` needs no escaping. Write one JSON value to the result.
 */
xh_output *xh_chrome_argument(xh_chrome *chrome, const char *key);

/* [finish] Names the threads and processes that had events, and writes the end of the file. */
void xh_chrome_finish(xh_chrome *chrome);
/* Also safe on a zeroed writer. */
void xh_chrome_deinit(xh_chrome *chrome);

XH_END_KIT
#endif
