/* Figures for people, and the arithmetic behind them. */
#ifndef XHOST_KIT_UNITS_H
#define XHOST_KIT_UNITS_H

#include <xhost/options.h>
#include <xhost/results.h>

XH_BEGIN_KIT

/* Returned by value, so `xh_count_label(n).text` can be an argument of printf. */
typedef struct xh_label {
  char text[48];
} xh_label;

/* "1.72 µs", to three digits; "1,720 ticks" if the frequency is 0. */
xh_label xh_time_label(double ticks, uint64_t frequency);
/* "13,600,000" */
xh_label xh_count_label(uint64_t count);
/* "64 B", "4 KiB", "12.5 MiB" */
xh_label xh_size_label(uint64_t bytes);
/* "12.5%"; "0.0%" of a whole of 0. */
xh_label xh_share_label(double part, double whole);
/* A sum from the shared results: a time, or a count if the inputs are sampled. */
xh_label xh_amount_label(const xh_host *host, uint64_t amount);

/* value * to / from, rounded to the nearest and at most UINT64_MAX. `from` is not 0. */
uint64_t xh_rescale(uint64_t value, uint64_t from, uint64_t to);

/* A time option in ticks, 0 if it is unset. XH_FAILED, after reporting it, if the time has a unit
 * and the frequency is unknown. */
int32_t xh_ticks_of(const xh_host *host, const char *option, xh_time time, uint64_t *ticks);

static inline uint64_t xh_least(uint64_t left, uint64_t right) {
  return left < right ? left : right;
}

static inline uint64_t xh_add_saturating(uint64_t left, uint64_t right) {
  return left + right < left ? UINT64_MAX : left + right;
}

static inline void xh_add_to(uint64_t *total, uint64_t amount) {
  *total = xh_add_saturating(*total, amount);
}

static inline uint64_t xh_multiply_saturating(uint64_t left, uint64_t right) {
  uint64_t product;
  return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}

/* For XH_SORT: uint64_t; xh_extent by address and then name; xh_value_count by value. */
int xh_compare_numbers(const void *left, const void *right);
int xh_compare_extents(const void *left_item, const void *right_item);
int xh_compare_values(const void *left, const void *right);
/* The value at index `rank` of the sorted values, or the last one. 0 if there are none. */
uint64_t xh_value_at_rank(const xh_stats *stats, uint64_t rank);

/* The sample standard deviation, dividing by count - 1. NaN below two values. */
double xh_deviation(uint64_t count, uint64_t sum, xh_wide squares);

XH_END_KIT
#endif
