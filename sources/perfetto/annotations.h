/* Turns the debug annotations of an event into its facts. */
#ifndef PERFETTO_ANNOTATIONS_H
#define PERFETTO_ANNOTATIONS_H

#include "sequences.h"

#include <xhost/formats/slice_facts.h>

typedef struct annotation_reader {
  const xh_feed *feed;
  xh_message_pool *pool;
  const struct sequence *sequence;
  uint64_t place;
  bool is_from_xhost;
  xh_slice_facts *facts;
} annotation_reader;

/* False after reporting why. */
bool annotations_read(const annotation_reader *reader, const Perfetto__TrackEvent *event);

#endif
