/* A CPU profile of V8: a whole .cpuprofile, or the parts of one in Chrome's ProfileChunk events.
 * Link with yajl. A function that fails has reported why. */
#ifndef XHOST_FORMATS_V8_PROFILE_H
#define XHOST_FORMATS_V8_PROFILE_H

#include <xhost/formats/node_samples.h>

XH_BEGIN_KIT

/* Set the first four, and zero the rest. */
typedef struct xh_v8_profile {
  xh_node_samples *set;
  uint32_t tree;   /* in that set */
  uint32_t thread; /* its number in the xh_thread_table */
  uint32_t metric; /* from xh_add_v8_metric */
  /* What was read so far: */
  int64_t start_time;
  int64_t end_time;
  xh_stash nodes;  /* of the samples */
  xh_stash deltas; /* from the sample before */
} xh_v8_profile;

/* From `open`: the metric "wall", in which each sample lasts until the next. */
uint32_t xh_add_v8_metric(const xh_feed *feed);

/* Reads the feed's whole input. */
bool xh_v8_profile_read(xh_v8_profile *profile);
/* Reads the "data" of the event at `place`. */
bool xh_v8_profile_take(xh_v8_profile *profile, xh_text json, uint64_t place);
/* Adds its samples to the set. */
bool xh_v8_profile_finish(xh_v8_profile *profile);
void xh_v8_profile_deinit(xh_v8_profile *profile);

XH_END_KIT
#endif
