#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <xhost/kit/report.h>
#include <xhost/kit/units.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

xh_label xh_count_label(uint64_t count) {
  char digits[XH_DIGITS_ROOM];
  size_t length = (size_t)(xh_digits(digits, count) - digits);
  xh_label label = {{0}};
  char *to = label.text;
  for (size_t i = 0; i < length; i++) {
    if (i && (length - i) % 3 == 0)
      *to++ = ',';
    *to++ = digits[i];
  }
  return label;
}

static uint64_t nearest_whole(double size) {
  return size < 0x1p64 ? (uint64_t)(size + 0.5) : UINT64_MAX;
}

xh_label xh_time_label(double ticks, uint64_t frequency) {
  static const char *const units[] = {"ns", "\xc2\xb5s", "ms", "s"};
  const char *sign = ticks < 0 ? "-" : "";
  double size = fabs(ticks);
  xh_label label;
  if (frequency == 0) {
    uint64_t whole = nearest_whole(size);
    snprintf(label.text, sizeof label.text, "%s%.26s tick%s", sign, xh_count_label(whole).text,
             whole == 1 ? "" : "s");
    return label;
  }
  size *= 1e9 / (double)frequency;
  size_t unit = 0;
  for (; size >= 999.5 && unit < 3; unit++)
    size /= 1000;
  bool is_whole = size >= 99.95 || (unit == 0 && size == floor(size));
  // Whole numbers, since formatting a double takes several times as long.
  uint64_t hundredths = nearest_whole(size * 100);
  uint64_t tenths = nearest_whole(size * 10);
  if (is_whole)
    snprintf(label.text, sizeof label.text, "%s%.26s %s", sign,
             xh_count_label(nearest_whole(size)).text, units[unit]);
  else if (hundredths < 1000)
    snprintf(label.text, sizeof label.text, "%s%u.%02u %s", sign, (unsigned)hundredths / 100,
             (unsigned)hundredths % 100, units[unit]);
  else
    snprintf(label.text, sizeof label.text, "%s%u.%u %s", sign, (unsigned)tenths / 10,
             (unsigned)tenths % 10, units[unit]);
  return label;
}

xh_label xh_size_label(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = (double)bytes;
  size_t unit = 0;
  for (; size >= 1023.5; unit++)
    size /= 1024;
  xh_label label;
  snprintf(label.text, sizeof label.text, "%.*g %s", size < 999.5 ? 3 : 4, size, units[unit]);
  return label;
}

xh_label xh_share_label(double part, double whole) {
  xh_label label;
  snprintf(label.text, sizeof label.text, "%.1f%%", whole > 0 ? 100 * part / whole : 0);
  return label;
}

xh_label xh_amount_label(const xh_host *host, uint64_t amount) {
  const xh_trace *trace = xh_trace_of(host);
  return trace->contents & XH_INPUT_SAMPLED ? xh_count_label(amount)
                                            : xh_time_label((double)amount, trace->frequency);
}

uint64_t xh_metric_frequency(const xh_host *host, const xh_metric *metric) {
  if (strcmp(metric->unit, XH_UNIT_TICKS) == 0)
    return xh_trace_of(host)->frequency;
  return strcmp(metric->unit, XH_UNIT_NANOSECONDS) == 0 ? 1000000000 : 0;
}

xh_label xh_metric_label(const xh_host *host, const xh_metric *metric, double amount) {
  uint64_t frequency = xh_metric_frequency(host, metric);
  if (frequency || strcmp(metric->unit, XH_UNIT_TICKS) == 0)
    return xh_time_label(amount, frequency);
  uint64_t size = nearest_whole(fabs(amount));
  bool is_size = strcmp(metric->unit, XH_UNIT_BYTES) == 0;
  xh_label label;
  snprintf(label.text, sizeof label.text, "%s%.40s", amount < 0 && size ? "-" : "",
           (is_size ? xh_size_label(size) : xh_count_label(size)).text);
  return label;
}

xh_label xh_weight_label(const xh_host *host, uint64_t amount) {
  return xh_metric_label(host, xh_metric_of(host), (double)amount);
}

uint64_t xh_rescale(uint64_t value, uint64_t from, uint64_t to) {
  __uint128_t scaled = ((__uint128_t)value * to + from / 2) / from;
  return scaled > UINT64_MAX ? UINT64_MAX : (uint64_t)scaled;
}

int32_t xh_ticks_of(const xh_host *host, const char *option, xh_time time, uint64_t *ticks) {
  *ticks = time.amount;
  if (time.unit != XH_TIME_NANOSECONDS)
    return XH_OK;
  uint64_t frequency = xh_trace_of(host)->frequency;
  if (frequency == 0)
    return xh_fail(host,
                   "--%s has a unit, but the input's clock is unknown; give plain ticks, or "
                   "--frequency",
                   option);
  *ticks = xh_rescale(time.amount, 1000000000, frequency);
  return XH_OK;
}

int xh_compare_numbers(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

int xh_compare_extents(const void *left_item, const void *right_item) {
  const xh_extent *left = left_item, *right = right_item;
  return left->address != right->address ? XH_COMPARE(left->address, right->address)
                                         : strcmp(left->name, right->name);
}

int xh_compare_values(const void *left, const void *right) {
  return XH_COMPARE(((const xh_value_count *)left)->value, ((const xh_value_count *)right)->value);
}

uint64_t xh_value_at_rank(const xh_stats *stats, uint64_t rank) {
  uint64_t value = 0;
  XH_EACH (xh_value_count, entry, stats->values) {
    value = entry->value;
    if (rank < entry->count)
      break;
    rank -= entry->count;
  }
  return value;
}

double xh_deviation(uint64_t count, uint64_t sum, xh_wide squares) {
  if (count < 2)
    return NAN;
  // The whole part of sum^2 / count comes off in integers, so that nothing cancels in floating
  // point.
  __uint128_t total = (__uint128_t)squares.high << 64 | squares.low;
  __uint128_t squared_sum = (__uint128_t)sum * sum;
  __uint128_t whole_part = squared_sum / count;
  if (total <= whole_part)
    return 0;
  double spread = (double)(total - whole_part) - (double)(squared_sum % count) / (double)count;
  return sqrt(spread / (double)(count - 1));
}
