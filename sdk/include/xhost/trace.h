/* What is known about the inputs as a whole: formats, clock, threads and repairs. */
#ifndef XHOST_TRACE_H
#define XHOST_TRACE_H

#include <xhost/abi.h>

XH_BEGIN_C

#define XH_TRACE_SERVICE "xhost.trace/1"

/* What an input can give. Records imply a tree, durations and ranges; samples imply a tree, ranges
 * and XH_INPUT_SAMPLED. No input has both. */
#define XH_INPUT_RECORDS 0x1u
#define XH_INPUT_SAMPLES 0x2u
#define XH_INPUT_TREE 0x4u      /* trees, and the counts and sums of stats */
#define XH_INPUT_DURATIONS 0x8u /* single durations: minimum, maximum, percentiles, deviation */
#define XH_INPUT_RANGES 0x10u
#define XH_INPUT_SAMPLED 0x20u /* the figures are of samples, not of calls */

#define XH_PLACE_OFFSET 0u
#define XH_PLACE_LINE 1u
#define XH_PLACE_EVENT 2u /* the number of the event, from 1 */

/* Something that a source knows about its input. XRay logs have the keys "version", "type",
 * "constant-tsc" and "nonstop-tsc", with their values as in a YAML trace. */
typedef struct xh_fact {
  const char *key;
  const char *value;
} xh_fact;

/* Units of metrics. An input may bring others. */
#define XH_UNIT_TICKS "ticks" /* of xh_trace.frequency */
#define XH_UNIT_NANOSECONDS "nanoseconds"
#define XH_UNIT_BYTES "bytes"
#define XH_UNIT_COUNT "count"

#define XH_METRIC_OF_PERIODS 0x1u /* it sums the periods at which an event was sampled */
/* The host sets these. */
#define XH_METRIC_UNIFORM 0x2u /* its periods are all equal, so the samples say as much */
#define XH_METRIC_SAMPLES 0x4u /* it is the number of samples */
#define XH_METRIC_COUNTED 0x8u /* `samples` counts the samples of this one */

/* What a figure measures. A trace has "time". Samples have "samples", and what their source adds.
 */
typedef struct xh_metric {
  uint32_t size;
  uint32_t flags; /* XH_METRIC_* */
  const char *name;
  const char *unit;
  const char *aliases; /* other names that choose it, as in "cycles:u|cpu-cycles"; or NULL */
} xh_metric;

/* Traits of an input. */
/* It comes from the XRay runtime, which drops short calls unless told not to. */
#define XH_FORMAT_XRAY 0x1u
#define XH_FORMAT_CPUS 0x2u              /* its records or samples say on which CPU they ran */
#define XH_FORMAT_LABELS 0x4u            /* its samples may have values */
#define XH_FORMAT_NAMED_FRAMES 0x8u      /* its samples have `frames`, and so imply no ranges */
#define XH_FORMAT_NO_TIMES 0x10u         /* its samples do not say when they were taken */
#define XH_FORMAT_SHORT_OBJECT_IDS 0x20u /* its XRay ids tell only 16 objects apart */
#define XH_FORMAT_PIPE 0x40u       /* set by the host: it arrives through a pipe, perhaps slowly */
#define XH_FORMAT_COMPRESSED 0x80u /* likewise: its places count in the unpacked bytes */
/* It has records that are slow to decode. The host may then read several such inputs at once, each
 * on a thread of its own. Indexes that the source gets mean something to that source alone. */
#define XH_FORMAT_SIDE_BY_SIDE 0x100u

typedef struct xh_input {
  uint64_t frequency;  /* its own ticks per second, or --frequency; 0 if unknown */
  uint64_t records;    /* [finish] */
  uint64_t samples;    /* [finish] of all events, chosen or not */
  uint32_t contents;   /* XH_INPUT_* */
  uint32_t place_unit; /* XH_PLACE_* */
  const char *path;    /* as the user gave it */
  const char *format;  /* the name of its source, such as "xray-basic" */
  const char *reserved;
  xh_array facts;  /* of xh_fact; read it in `start` or `finish`, and keep only the text */
  uint32_t traits; /* XH_FORMAT_* */
  uint32_t reserved_number;
  xh_array metrics; /* of xh_metric: its source's, without "time" and "samples" */
  const void *reserved_pointer;
} xh_input;

/* One kind of damage that was worked around. */
typedef struct xh_repair {
  uint64_t count;
  uint64_t first_place; /* in its input's `place_unit`; UINT64_MAX if there is none */
  uint32_t first_input; /* index in xh_trace.inputs */
  uint32_t reserved;
  const char *name;        /* stable, as in "unmatched_exits" */
  const char *description; /* in the plural, as in "exits skipped that match no call" */
} xh_repair;

typedef struct xh_trace {
  uint32_t size;
  uint32_t contents; /* the XH_INPUT_* that all inputs have */
  /* Ticks per second in all events and results; 0 if unknown. If the inputs' clocks differ, all is
   * converted to nanoseconds. */
  uint64_t frequency;
  /* Times, records and samples are those of the whole inputs, whatever the filters drop. */
  uint64_t first_time; /* [finish], or earlier with XH_WANT_FIRST_TIME */
  uint64_t last_time;  /* [finish] */
  uint64_t records;    /* [finish] */
  uint64_t samples;    /* [finish] of all events, chosen or not */
  uint64_t calls;      /* [finish] that the filters keep; see XH_WANT_REPAIRS */
  xh_array inputs;     /* of xh_input */
  xh_array repairs;    /* [finish] of xh_repair, by name */
  /* Of xh_fact: the host options that select or regroup what is counted, as in {"from", "2ms"} or
   * {"by", "module"}. A flag's value is empty. <xhost/views/caption.h> words them. */
  xh_array choices;
  const void *reserved_pointer;
} xh_trace;

/* Threads with the same ids in several inputs are one thread. */
typedef struct xh_thread {
  uint32_t size;
  uint32_t reserved;
  int64_t process_id;
  int64_t thread_id;
  const char *name;         /* [finish] NULL if unknown */
  const char *process_name; /* [finish] NULL if unknown */
} xh_thread;

typedef struct xh_trace_service {
  uint32_t size;
  uint32_t reserved;
  /* [any] Never NULL. The host keeps it up to date in place. */
  const xh_trace *(*trace)(const xh_host *host);
  /* [finish] Threads have the indexes from 0 to this less one. */
  uint32_t (*thread_count)(const xh_host *host);
  /* [any] NULL if there is no such thread. */
  const xh_thread *(*thread)(const xh_host *host, uint32_t thread);
} xh_trace_service;

static inline const xh_trace_service *xh_traces(const xh_host *host) {
  return (const xh_trace_service *)host->service(host, XH_TRACE_SERVICE);
}

static inline const xh_trace *xh_trace_of(const xh_host *host) {
  return xh_traces(host)->trace(host);
}

static inline const xh_thread *xh_thread_of(const xh_host *host, uint32_t thread) {
  return xh_traces(host)->thread(host, thread);
}

XH_END_C
#endif
