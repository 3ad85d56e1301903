/* Brings the times of all clocks to the trace's own. A zeroed set is empty.
 *
 * A snapshot reads several clocks at one moment. Each of them is tied to one other in it, which is
 * the trace's clock or leads to it. A time follows the latest tie before it, since clocks drift
 * apart, as when a machine sleeps. */
#ifndef PERFETTO_CLOCKS_H
#define PERFETTO_CLOCKS_H

#include "messages.h"

#include <xhost/kit/map.h>

enum { MONOTONIC_CLOCK = 3, BOOT_CLOCK = 6 };

typedef struct clock_tie {
  uint64_t own; // both in nanoseconds
  uint64_t other;
  uint32_t other_id;
} clock_tie;

typedef struct clock_state {
  uint64_t unit; // in nanoseconds
  uint64_t last; // from which the next time counts, if it is incremental
  bool is_incremental;
  XH_VECTOR(clock_tie) ties; // in order
} clock_state;

typedef struct clock_set {
  uint32_t trace_clock; // 0 until a snapshot says
  xh_map numbers;
  XH_VECTOR(clock_state) clocks;
} clock_set;

typedef enum clock_reading {
  TIME_EXACT,
  TIME_UNRELATED, // it is taken as it is
  TIME_UNKNOWN    // the sequence's clock was never described
} clock_reading;

/* False when memory runs out. */
bool clocks_take_snapshot(clock_set *set, uint32_t sequence,
                          const Perfetto__ClockSnapshot *snapshot);
/* Converts a packet's timestamp, and moves an incremental clock on. Clock 0 is the trace's. */
clock_reading clocks_read(clock_set *set, uint32_t sequence, uint32_t id, uint64_t *time);
void clocks_deinit(clock_set *set);

#endif
