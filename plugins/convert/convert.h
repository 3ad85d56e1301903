/* What the convert plugin gives its writers, one for each format. */
#ifndef CONVERT_H
#define CONVERT_H

#include <xhost/xhost.h>

/* As in the header of an XRay log. */
typedef struct log_header {
  uint64_t frequency;
  uint16_t version;
  uint16_t type;
  bool is_constant;
  bool is_nonstop;
  uint32_t traits; /* the XH_FORMAT_* that all inputs have */
} log_header;

typedef struct conversion {
  const xh_host *host;
  xh_output *out;
  log_header header;
  bool wants_names;
  bool is_like_llvm; /* write no more than llvm-xray does */
} conversion;

/* What a format does with the exit of a call that is open or clipped. */
typedef enum ending_rule {
  ENDS_MARKED,
  ENDS_MARKED_IF_NEEDED, /* left out where a reader would supply the same */
  ENDS_LEFT_OUT
} ending_rule;

/* Each function is given `state_size` bytes that start as zeros. False means out of memory. */
typedef struct writer {
  const char *name;
  size_t state_size;
  uint32_t wants; /* XH_WANT_*, besides records */
  ending_rule partial_ends;
  bool is_binary;
  void (*begin)(void *state, const conversion *job);
  bool (*write)(void *state, const conversion *job, const xh_batch *batch);
  bool (*end)(void *state, const conversion *job);
  void (*deinit)(void *state);
} writer;

extern const writer yaml_writer, raw_writer, trace_event_writer, chrome_writer, perfetto_writer;

static inline bool is_event(const xh_record *record) {
  return record->kind == XH_RECORD_CUSTOM_EVENT || record->kind == XH_RECORD_TYPED_EVENT;
}

/* Whether the record is of a kind that the formats have. */
static inline bool is_known(const xh_record *record) {
  return record->kind <= XH_RECORD_TYPED_EVENT;
}

/* The function's name if that is wanted or its id would mean nothing, else its id in `room`. */
const char *function_label(const conversion *job, uint32_t function, xh_label *room);

#endif
