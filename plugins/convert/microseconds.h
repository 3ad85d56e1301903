/* Spells ticks as microseconds, with the digits that llvm-xray gives them. */
#ifndef CONVERT_MICROSECONDS_H
#define CONVERT_MICROSECONDS_H

#include <xhost/kit/write.h>

typedef struct time_speller {
  uint64_t frequency;
  double microseconds_per_tick;
  uint32_t one; /* a microsecond, in units of the last decimal: 1000 or 10000 */
  xh_digit_memory last_time;
} time_speller;

static inline time_speller time_speller_for(uint64_t frequency, uint32_t one) {
  return (time_speller){frequency, 1e6 / (double)frequency, one, {0}};
}

void put_microseconds(time_speller *self, xh_output *out, uint64_t ticks);

#endif
