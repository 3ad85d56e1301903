/* The debug annotations of one track event, and the names that its packet must intern. */
#ifndef CONVERT_PERFETTO_NOTES_H
#define CONVERT_PERFETTO_NOTES_H

#include "perfetto_packets.h"

#include <xhost/kit/strings.h>

typedef XH_VECTOR(void *) pointer_list;

/* It starts as zeros, and serves one event after another. */
typedef struct event_notes {
  uint32_t sequence;
  XH_VECTOR(Perfetto__DebugAnnotation) annotations;
  XH_VECTOR(Perfetto__InternedText) new_keys;
  Perfetto__InternedText new_name; /* if its text is set */
  pointer_list texts;              /* that the annotations point to */
  xh_strings names;                /* of events and of annotations; 1 + the number is the id */
  xh_map told_names;               /* by sequence and number */
  xh_map told_keys;
  xh_buffer spelling;
  pointer_list pointers;
} event_notes;

/* Each of the next three is false when memory runs out. */

/* Forgets the last event, and names the next. `name` is NULL for the end of a slice. */
bool notes_begin(event_notes *notes, uint32_t sequence, Perfetto__TrackEvent *event,
                 const char *name);
/* Adds the record's values, marks and payload. `detail` may be NULL. */
bool notes_add(event_notes *notes, const xh_record *record, const xh_detail *detail,
               uint32_t namesake);
/* Writes the packet, which holds the event, with all that was added. */
bool notes_put_packet(event_notes *notes, xh_output *out, Perfetto__TracePacket packet);
void notes_deinit(event_notes *notes);

#endif
