/* One line of BOLT's pre-aggregated profile. */
#ifndef PERF_PREAGGREGATED_LINE_H
#define PERF_PREAGGREGATED_LINE_H

#include <stdbool.h>
#include <xhost/kit/write.h>

typedef enum line_kind {
  LINE_BLANK,
  LINE_EVENT,
  LINE_SAMPLE,
  LINE_BRANCH,
  LINE_RUN,
  LINE_TRACE
} line_kind;

typedef struct text_address {
  uint64_t value;
  xh_text build_id; /* empty for the profiled binary */
  bool is_outside;  /* of any file that the profile names */
  bool is_absent;   /* the line has a mark in its place */
} text_address;

typedef struct profile_line {
  line_kind kind;
  xh_text event;
  text_address addresses[3];
  uint64_t count;
} profile_line;

/* `text` has no line end. Returns NULL, or what the line should look like. */
const char *parse_profile_line(xh_text text, profile_line *line);

#endif
