/* The frames that each location of a profile stands for. */
#ifndef PPROF_LOCATIONS_H
#define PPROF_LOCATIONS_H

#include "tables.h"

/* Zero it. */
typedef struct location_frames {
  XH_VECTOR(xh_frame) frames;       /* of all locations, each innermost first */
  XH_VECTOR(uint32_t) first_frames; /* by the index of a location, and one more */
} location_frames;

/* In `read`. False after reporting why. */
bool locations_resolve(location_frames *found, const profile_tables *tables, const xh_feed *feed);

#endif
