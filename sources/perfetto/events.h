/* Turns track events into marks. */
#ifndef PERFETTO_EVENTS_H
#define PERFETTO_EVENTS_H

#include "annotations.h"
#include "tracks.h"

typedef enum omission {
  OMITTED_COUNTER,
  OMITTED_EVENT,
  OMITTED_FIELDS,
  OMITTED_FTRACE,
  OMITTED_PROFILE,
  OMITTED_PACKET,
  OMISSION_KINDS
} omission;

/* Set `tracks.threads`, `slices`, and the lasting fields of `annotations`, and zero the rest. */
typedef struct event_reader {
  annotation_reader annotations;
  track_table tracks;
  xh_slices *slices;
  xh_slice_facts facts;
  xh_strings names;
  xh_map functions; // by ordinal and the number of the name
  uint64_t call_events;
  uint64_t omitted[OMISSION_KINDS];
} event_reader;

/* False after reporting why. */
bool events_take(event_reader *reader, const struct sequence *sequence,
                 const Perfetto__TrackEvent *event, int64_t time, uint64_t place);
void events_deinit(event_reader *reader);

#endif
