/* All of a speedscope file but its events and samples. Its members come in any order, so this
 * takes a pass of its own, which notes where those lists lie. */
#ifndef SPEEDSCOPE_DOCUMENT_H
#define SPEEDSCOPE_DOCUMENT_H

#include "json.h"

#include <xhost/kit/strings.h>

typedef struct listed_frame {
  const char *name;
  const char *file; /* NULL if unknown */
  uint32_t line;
  uint32_t ordinal; /* of its file, among those that have a frame of this name */
  xh_frame frame;   /* once it is used */
} listed_frame;

typedef struct profile {
  bool is_evented;
  bool has_ids;
  int64_t process_id;
  int64_t thread_id;
  const char *name;
  const char *unit; /* XH_UNIT_* */
  uint64_t scale;   /* to that */
  long double start;
  stretch events;
  stretch samples;
  stretch weights;
} profile;

/* Zero it. */
typedef struct document {
  xh_strings texts;
  XH_VECTOR(listed_frame) frames;
  XH_VECTOR(profile) profiles;
  const char *exporter;
  /* Only xhost writes these. */
  const char *metric_name;
  const char *metric_unit;
  const char *metric_sums;
} document;

/* False after reporting why. */
bool document_read(document *file, const xh_feed *feed);
/* The frame whose index is the reader's last token. NULL after reporting why. */
const xh_frame *document_frame(document *file, json_reader *reader);
void document_deinit(document *file);

#endif
