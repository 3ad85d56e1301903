/* The three streams. All that a batch holds or points to belongs to the host, and is valid only
 * during the callback.
 *
 * `function`, `thread` and `module` are small indexes, handed out as the input first mentions them,
 * so they suit arrays. They may change with --jobs and the order of the inputs, so neither print
 * them nor sort by them. <xhost/symbols.h> and <xhost/trace.h> say what they stand for. Times are
 * ticks of xh_trace.frequency, and may not fit a double. */
#ifndef XHOST_EVENTS_H
#define XHOST_EVENTS_H

#include <stdbool.h>
#include <xhost/abi.h>

#define XH_RECORD_ENTRY 0u
#define XH_RECORD_EXIT 1u
#define XH_RECORD_TAIL_EXIT 2u
#define XH_RECORD_ENTRY_WITH_ARGUMENTS 3u
#define XH_RECORD_CUSTOM_EVENT 4u
#define XH_RECORD_TYPED_EVENT 5u

/* Flags of calls. An exit record that was supplied in place of a missing one has one of the first
 * three too, and so has an entry that was supplied at the start of the time window. */
#define XH_CALL_UNWOUND 0x01u   /* it had no exit, and ended with a caller */
#define XH_CALL_OPEN 0x02u      /* it was running at its thread's last record, and ends there */
#define XH_CALL_CLIPPED 0x04u   /* it reaches out of the time window, and was cut to fit */
#define XH_CALL_NESTED 0x08u    /* its function was already on the stack */
#define XH_CALL_RECURSES 0x10u  /* its function was entered again before it ended */
#define XH_CALL_LEAF 0x20u      /* it called nothing */
#define XH_CALL_NEGATIVE 0x40u  /* it ended before it began, so its duration is 0 */
#define XH_CALL_TAIL_EXIT 0x80u /* it ended with a jump to another function */
/* The duration of such a call is no latency: it counts in trees, but not in stats. */
#define XH_CALL_PARTIAL (XH_CALL_OPEN | XH_CALL_CLIPPED)

/* One record of a function trace. */
typedef struct xh_record {
  uint64_t time;
  uint64_t place;    /* where it is in its input; see xh_input.place_unit */
  uint32_t function; /* 0 for events, and for an exit that does not say what it leaves */
  uint32_t thread;
  uint32_t detail; /* 0, or 1 + its index in the batch's `details` */
  uint16_t cpu;
  uint8_t kind;  /* XH_RECORD_* */
  uint8_t flags; /* XH_CALL_UNWOUND, XH_CALL_OPEN, XH_CALL_CLIPPED */
} xh_record;

/* Types of values, each with the field that holds it. */
#define XH_VALUE_UNSIGNED 0u /* `whole` */
#define XH_VALUE_SIGNED 1u   /* `whole`, as an int64_t */
#define XH_VALUE_ADDRESS 2u  /* `whole`, shown in hex */
#define XH_VALUE_FLAG 3u     /* `whole`, 0 or 1 */
#define XH_VALUE_REAL 4u     /* `real`, which may be NaN or infinite */
#define XH_VALUE_TEXT 5u     /* `text` */
#define XH_VALUE_JSON 6u     /* `text`: an array, an object or null, as JSON */

#define XH_VALUE_AT_EXIT 0x1u /* the host sets it on what an exit record carried */

/* A call's argument or result, or a sample's label. <xhost/kit/values.h> writes them. */
typedef struct xh_value {
  uint64_t whole;
  double real;
  uint32_t type;    /* XH_VALUE_UNSIGNED to XH_VALUE_JSON */
  uint32_t flags;   /* XH_VALUE_AT_EXIT */
  const char *name; /* NULL if it has only its position */
  const char *text; /* NULL for a number or flag */
} xh_value;

/* What few records have. */
typedef struct xh_detail {
  xh_array arguments;  /* of uint64_t */
  const uint8_t *data; /* an event's payload; on an entry or exit, its values as text */
  uint32_t data_size;
  uint32_t event_type; /* of a typed event */
  /* Of xh_value; only with XH_WANT_VALUES. If a source gives none, the host makes them from its
   * `arguments`. */
  xh_array values;
} xh_detail;

/* A stack event: one finished call. Within a thread, a call comes after all the calls it made. */
typedef struct xh_call {
  uint64_t start;
  uint64_t duration;
  uint64_t self; /* the duration less that of its direct callees, and at least 0 */
  uint32_t function;
  uint32_t caller; /* 0 for a root */
  uint32_t node;   /* its index in the merged tree; only with XH_WANT_TREE */
  uint32_t thread;
  uint32_t depth; /* 0 for a root */
  uint32_t flags; /* XH_CALL_* */
} xh_call;

#define XH_ADDRESS_KERNEL 0x1u
#define XH_ADDRESS_FILE_OFFSET 0x2u /* the module's file is missing: this is an offset into it */

/* An address as the module's ELF file counts it. In module 0, the address at run time. */
typedef struct xh_address {
  uint64_t address;
  uint32_t module;
  uint32_t flags; /* XH_ADDRESS_* */
} xh_address;

#define XH_BRANCH_MISPREDICTED 0x1u

/* A taken branch. Its ends are addresses as in xh_address. */
typedef struct xh_branch {
  uint64_t from;
  uint64_t to;
  uint32_t from_module;
  uint32_t to_module;
  uint16_t from_flags; /* XH_ADDRESS_* */
  uint16_t to_flags;
  uint32_t flags; /* XH_BRANCH_* */
} xh_branch;

#define XH_FRAME_INLINED 0x100u /* into the frame that follows it */

/* One level of a sample's stack. */
typedef struct xh_frame {
  uint64_t address; /* as in xh_address, and inside the call in a caller; 0 if unknown */
  uint32_t function;
  uint32_t module;
  uint32_t flags;   /* XH_ADDRESS_*, XH_FRAME_INLINED */
  uint32_t line;    /* 0 unless the input says; for an address, ask `inline_stack` */
  const char *file; /* likewise NULL. Valid for the whole run: a source gets it from `keep_text`. */
  const char *reserved;
} xh_frame;

/* What a sample adds to one metric. */
typedef struct xh_weight {
  uint64_t amount;
  uint32_t metric; /* index in its input's `metrics` */
  uint32_t reserved;
} xh_weight;

#define XH_SAMPLE_HAS_CPU 0x1u
/* Its outermost callers are unknown. The host puts it under a root that says so. */
#define XH_SAMPLE_UNFINISHED 0x2u
/* Only some kinds of branch were recorded, so the code between two did not run straight through. */
#define XH_SAMPLE_SOME_BRANCHES 0x4u

/* Plugins get the samples of one event: that of the first metric. */
typedef struct xh_sample {
  uint64_t time;
  uint64_t period;  /* how many events it stands for; 0 if not recorded */
  uint64_t address; /* the instruction pointer, as in xh_address */
  uint32_t module;
  uint32_t flags; /* XH_ADDRESS_* */
  uint32_t thread;
  uint32_t reserved;
  xh_array chain;    /* of xh_address: the return addresses of its callers, innermost first */
  xh_array branches; /* of xh_branch, newest first */

  uint64_t count;  /* how many samples it stands for; from a source, 0 means 1 */
  uint64_t weight; /* set by the host: all that it adds to the first metric */
  uint32_t cpu;    /* only with XH_SAMPLE_HAS_CPU */
  uint32_t traits; /* XH_SAMPLE_* */
  /* Of xh_weight: one for each metric that it is a sample of. If there are none, `period` is its
   * weight in the input's leading metric. */
  xh_array weights;
  xh_array values; /* of xh_value: its labels */
  /* Of xh_frame, innermost first. A source with XH_FORMAT_NAMED_FRAMES gives these in place of
   * `address` and `chain`. With XH_WANT_FRAMES the host puts here the frames that the call tree has
   * for it: after --inline, --by and the filters. */
  xh_array frames;
  const char *command; /* its thread's name at that time, from `keep_text`; NULL if unknown */
} xh_sample;

/* Between one and a few thousand events of one stream. They may be of several threads. */
typedef struct xh_batch {
  uint32_t size;
  uint32_t input;   /* index in xh_trace.inputs; XH_NONE in time order, which mixes inputs */
  xh_array items;   /* of xh_record, xh_call or xh_sample */
  xh_array details; /* of xh_detail */
  void *worker;     /* this worker's state, if xh_plugin.worker_size is set */
  /* With calls and XH_WANT_VALUES: an xh_array of xh_value for each call. Use xh_values_of. */
  xh_array call_values;
} xh_batch;

static inline bool xh_is_entry(const xh_record *record) {
  return record->kind == XH_RECORD_ENTRY || record->kind == XH_RECORD_ENTRY_WITH_ARGUMENTS;
}

static inline bool xh_is_exit(const xh_record *record) {
  return record->kind == XH_RECORD_EXIT || record->kind == XH_RECORD_TAIL_EXIT;
}

/* The record's detail, or NULL. */
static inline const xh_detail *xh_detail_of(const xh_batch *batch, const xh_record *record) {
  return record->detail ? XH_AT(xh_detail, batch->details, record->detail - 1) : NULL;
}

/* Of xh_value: those of the call's entry, then those of its exit. Needs XH_WANT_VALUES. */
static inline xh_array xh_values_of(const xh_batch *batch, const xh_call *call) {
  size_t index =
      (size_t)((const char *)call - (const char *)batch->items.items) / batch->items.stride;
  return XH_HAS(xh_batch, batch, call_values) && index < batch->call_values.count
             ? *XH_AT(xh_array, batch->call_values, index)
             : xh_array_of(NULL, 0, sizeof(xh_value));
}

#endif
