#include "microseconds.h"

#include <math.h>
#include <stdbool.h>
#include <xhost/kit/units.h>

// The digits that printf would give: those of the double's exact value, with a tie going to even.
static char *rounded_digits(char *to, double microseconds, uint32_t one) {
  int64_t whole = (int64_t)microseconds;
  double fraction = microseconds - (double)whole, scaled = fraction * one;
  uint32_t part = (uint32_t)scaled;
  double rest = scaled - part;
  if (rest == 0.5) {
    double error = fma(fraction, one, -scaled);
    part += error > 0 || (error == 0 && part % 2);
  } else {
    part += rest > 0.5;
  }
  bool carries = part == one;
  return xh_decimals(xh_digits(to, (uint64_t)whole + carries), carries ? 0 : part, one);
}

static char *exact_digits(char *to, uint64_t ticks, uint64_t frequency, uint32_t one) {
  enum { MILLION = 1000000 };
  uint64_t units = xh_rescale(ticks % frequency, frequency, (uint64_t)MILLION * one);
  uint64_t seconds = ticks / frequency + units / one / MILLION;
  uint64_t microseconds = units / one % MILLION;
  if (seconds) {
    // The leading 1 keeps the zeros, and gives way to the last digit of the seconds.
    char *last = xh_digits(to, seconds) - 1, digit = *last;
    to = xh_digits(last, MILLION + microseconds);
    *last = digit;
  } else {
    to = xh_digits(to, microseconds);
  }
  return xh_decimals(to, units % one, one);
}

// For at least 1000 of them, which need only a point put in.
static char *nanosecond_digits(time_speller *self, char *to, uint64_t nanoseconds) {
  char *end = xh_time_digits(to, nanoseconds, &self->last_time);
  char decimals[] = {'.', end[-3], end[-2], end[-1], '0'};
  memcpy(end - 3, decimals, sizeof decimals);
  return end + (self->one == 1000 ? 1 : 2);
}

// llvm-xray's arithmetic gives its very digits, for as long as a double can tell ticks apart.
void put_microseconds(time_speller *self, xh_output *out, uint64_t ticks) {
  char *to = xh_room(out, 3 * XH_DIGITS_ROOM);
  double microseconds = self->microseconds_per_tick * (double)ticks;
  if (ticks < UINT64_C(1) << 50 && microseconds < 0x1p50)
    out->cursor = rounded_digits(to, microseconds, self->one);
  else if (self->frequency == 1000000000)
    out->cursor = nanosecond_digits(self, to, ticks);
  else
    out->cursor = exact_digits(to, ticks, self->frequency, self->one);
}
