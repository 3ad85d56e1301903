/* Finds a thread for each track.
 *
 * A track that is no thread's own gets one that is made up, in the process that it lies under.
 * Chrome has such a track for every request, so those of one name and parent share the lanes of one
 * thread. A track that is described only after its first event has a thread to itself, which is
 * identified at the end. Every function reports its own failure. */
#ifndef PERFETTO_TRACKS_H
#define PERFETTO_TRACKS_H

#include "messages.h"

#include <xhost/formats/threads.h>

struct track {
  uint64_t uuid;
  uint64_t parent;   // 0 for none
  xh_thread_ids ids; // XH_ANY_ID for what it does not say
  const char *name;
  uint32_t thread; // its number; XH_NONE before its first event
  bool is_described;
  bool is_late;
  bool shares_lanes;
};

/* A zeroed table with its `threads` set is empty. */
typedef struct track_table {
  xh_thread_table *threads;
  xh_map numbers;
  XH_VECTOR(struct track) tracks;
  xh_strings names;
  xh_strings families;       // the names and parents of tracks that share lanes
  XH_VECTOR(uint32_t) homes; // by family
  int64_t made_up_threads;
} track_table;

/* Takes the descriptors that a packet has. */
bool tracks_describe(track_table *table, const Perfetto__TracePacket *packet);
/* The track with its `thread`, until the next call; or NULL. */
const struct track *tracks_use(track_table *table, uint64_t uuid);
bool tracks_identify_late(track_table *table);
void tracks_deinit(track_table *table);

#endif
