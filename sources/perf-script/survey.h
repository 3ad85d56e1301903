/* What the start of a text tells: whether perf script printed it, and with which fields and
 * events. */
#ifndef PERF_SCRIPT_SURVEY_H
#define PERF_SCRIPT_SURVEY_H

#include "events.h"

/* All samples have these or lack them alike, which tells a heading from any other text. */
enum { TELLING_FIELDS = HAS_TIME | HAS_EVENT };

/* Of the first sample that has a line of its own. */
typedef struct sample_shape {
  bool is_known;
  bool has_code; /* on that line */
  unsigned fields;
} sample_shape;

static inline bool expects_frame(const sample_shape *shape) {
  return shape->fields & TELLING_FIELDS && !shape->has_code;
}

int32_t script_probe(const xh_probe *probe);
/* Fills in `shape` and `events`, which are zeroed. False after reporting why. */
bool look_ahead(xh_text lines, const xh_feed *feed, sample_shape *shape, event_table *events);

#endif
