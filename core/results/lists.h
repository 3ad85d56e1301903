/* What passes between the layers of the engine. */
#ifndef RESULTS_LISTS_H
#define RESULTS_LISTS_H

#include <xhost/events.h>
#include <xhost/kit/units.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(xh_record) record_list;
typedef XH_VECTOR(xh_call) call_list;
typedef XH_VECTOR(uint32_t) index_list;

/* Both ends are included. */
typedef struct time_window {
  uint64_t from;
  uint64_t to;
} time_window;

/* From an input's ticks to the analysis's. */
typedef struct clock_change {
  uint64_t from;
  uint64_t to;
} clock_change;

static inline uint64_t convert_ticks(clock_change clock, uint64_t ticks) {
  return clock.from == clock.to ? ticks : xh_rescale(ticks, clock.from, clock.to);
}

/* The address at which to look a place up. No symbol covers the last, so it stands for all of a
 * module's addresses that cannot be looked up. */
static inline uint64_t named_address(xh_address place) {
  return !place.module || place.flags & XH_ADDRESS_FILE_OFFSET ? UINT64_MAX : place.address;
}

#endif
