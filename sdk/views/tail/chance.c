// A stall of the machine strikes a path as often as that path runs. So if stalls alone made the
// tail, the number of tail calls that a path leads in would be binomial, with the path's share of
// the time as its odds.
#include "compare.h"
#include <math.h>

// How often stalls alone may make any of the paths stand out.
static const double false_alarms = 0.05;

static double log_factorial(double number) { return lgamma_r(number + 1, &(int){0}); }

// The chance of `hits` or more in `tries`, for more hits than are expected.
static double binomial_tail(uint64_t hits, uint64_t tries, double odds) {
  double misses = (double)(tries - hits);
  double term = exp(log_factorial((double)tries) - log_factorial((double)hits) -
                    log_factorial(misses) + (double)hits * log(odds) + misses * log1p(-odds));
  double sum = 0;
  for (; term > sum * 1e-9; hits++) {
    sum += term;
    term *= (double)(tries - hits) / (double)(hits + 1) * odds / (1 - odds);
  }
  return sum;
}

static bool is_beyond_chance(const xh_tail_ranking *result, const xh_tail_cause *its) {
  double odds = xh_tail_mean(its->exposure, result->exposure);
  return (double)its->leads > odds * (double)result->tail.calls &&
         binomial_tail(its->leads, result->tail.calls, odds) <
             false_alarms / (double)result->causes.count;
}

bool xh_tail_weigh_leads(xh_tail_ranking *result) {
  bool has_recurring_cause = false;
  for (size_t i = 0; i < result->causes.count; i++) {
    xh_tail_cause *its = &result->causes.items[i];
    its->stands_out = is_beyond_chance(result, its);
    its->is_rare = its->leads * 4 < result->tail.calls;
    has_recurring_cause |= its->stands_out && its->leads > 1;
  }
  return has_recurring_cause;
}

bool xh_tail_is_scattered(const xh_tail_ranking *result, const xh_tail_ranking *one_offs) {
  if (result->causes.count == 0)
    return false;
  double like_typical = 0;
  double by_chance = 0;
  for (size_t i = 0; i < result->causes.count; i++) {
    const xh_tail_cause *its = &result->causes.items[i];
    like_typical += fmin(its->share, xh_tail_mean(its->typical.self, result->typical.self));
    if (!its->stands_out && its->leads * 2 < result->tail.calls + one_offs->tail.calls)
      by_chance += its->share;
  }
  double largest = result->causes.items[0].share;
  if (largest * (1 - xh_tail_share(one_offs)) >= EXPLAINING_SHARE)
    return false;
  return largest < 0.3 || (largest < EXPLAINING_SHARE && like_typical > 0.4) || by_chance > 0.5 ||
         one_offs->tail.calls > result->tail.calls;
}
