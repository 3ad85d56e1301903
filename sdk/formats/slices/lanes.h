/* The further threads that take the calls which do not nest in their own. A zeroed set is empty. */
#ifndef SLICES_LANES_H
#define SLICES_LANES_H

#include <xhost/formats/slices.h>

struct lane {
  int64_t busy_until;
  uint32_t thread;
};

/* Those of one thread, as a heap by `busy_until`. Free its `items` when done. */
typedef XH_VECTOR(struct lane) lane_set;

/* The number of a lane that is idle when `call` begins, and is then busy until it ends. XH_NONE
 * after reporting why there is none. */
uint32_t lanes_take(lane_set *lanes, xh_thread_table *threads, const xh_slice_mark *call);

#endif
