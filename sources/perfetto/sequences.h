/* What the packets of one writer leave for its later ones: texts by number, and defaults. */
#ifndef PERFETTO_SEQUENCES_H
#define PERFETTO_SEQUENCES_H

#include "messages.h"

#include <xhost/formats/threads.h>

typedef enum text_kind { TEXT_CATEGORY, TEXT_NAME, TEXT_KEY, TEXT_VALUE, TEXT_KINDS } text_kind;

struct sequence {
  uint32_t id;
  bool is_whole; // no packet was lost since its state was last cleared
  uint32_t default_clock;
  uint64_t default_track;
  bool has_thread; // the old way to say whose its events are
  xh_thread_ids thread;
  uint64_t microseconds; // the old kind of time, from which the next event's counts
  xh_strings texts;
  xh_map texts_by_id[TEXT_KINDS];
};

/* A zeroed table is empty. */
typedef struct sequence_table {
  xh_map numbers;
  XH_VECTOR(struct sequence) sequences;
} sequence_table;

/* Takes what the packet changes about its sequence, and gives that until the next call. NULL after
 * reporting why. */
struct sequence *sequences_take(sequence_table *table, const Perfetto__TracePacket *packet,
                                const xh_feed *feed, uint64_t place);
/* NULL if the sequence has no such text. */
const char *sequence_text(const struct sequence *sequence, text_kind kind, uint64_t id);
static inline void note_unknown_text(const xh_feed *feed, uint64_t place) {
  feed->repair(feed, "unknown_names", "names left empty that the trace does not spell out", 1,
               place);
}

void sequences_deinit(sequence_table *table);

#endif
