#include <xhost/formats/json.h>

// Ten times this, plus a digit and rounding, stays below INT64_MAX.
#define ROOMY_NUMBER (INT64_MAX / 10 - 1)

enum { LARGEST_EXPONENT = 10000 };

static const char *skip_digits(const char *at, const char *end) {
  while (at < end && (unsigned)(*at - '0') <= 9)
    at++;
  return at;
}

static bool parse_exponent(const char *at, const char *end, int *exponent) {
  if ((*at | 0x20) != 'e' || ++at == end)
    return false;
  bool is_negative = *at == '-';
  at += is_negative || *at == '+';
  if (at == end || skip_digits(at, end) != end)
    return false;
  int size = 0;
  for (; at < end && size < LARGEST_EXPONENT; at++)
    size = size * 10 + (*at - '0');
  *exponent = is_negative ? -size : size;
  return true;
}

bool xh_json_any_decimal(const char *text, size_t size, int scale, int64_t *value) {
  const char *end = text + size;
  bool is_negative = size && *text == '-';
  const char *digit = text + is_negative;
  const char *point = skip_digits(digit, end);
  const char *last = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
  int exponent = 0;
  if (point == digit || (last < end && !parse_exponent(last, end, &exponent)))
    return false;
  ptrdiff_t wanted = point - digit + scale + exponent; // digits before the new point
  int64_t number = 0;
  for (; wanted > 0 && (number || digit < last); wanted--) {
    digit += digit == point && digit < last;
    if (number > ROOMY_NUMBER)
      return false;
    number = number * 10 + (digit < last ? *digit++ - '0' : 0);
  }
  digit += digit == point && digit < last;
  number += wanted == 0 && digit < last && *digit >= '5';
  *value = is_negative ? -number : number;
  return true;
}
