/* What the flame plugin's writers share. Each is false when memory runs out. */
#ifndef FLAME_H
#define FLAME_H

#include <xhost/kit/walk.h>
#include <xhost/views/flame.h>
#include <xhost/xhost.h>

typedef struct profile {
  const xh_host *host;
  const xh_trace *trace;
  xh_output *out;
  const char *title;
  xh_array nodes;
} profile;

bool write_svg(const profile *calls);
bool write_speedscope(const profile *calls);
bool write_pprof(const profile *calls);

static inline bool is_sampled(const profile *calls) {
  return calls->trace->contents & XH_INPUT_SAMPLED;
}

static inline bool has_clock(const profile *calls) {
  return !is_sampled(calls) && calls->trace->frequency != 0;
}

/* Nanoseconds if there is a clock. Give it running totals, so that rounding errors do not add up.
 */
static inline uint64_t exported_amount(const profile *calls, uint64_t amount) {
  return has_clock(calls) ? xh_rescale(amount, calls->trace->frequency, 1000000000) : amount;
}

#endif
