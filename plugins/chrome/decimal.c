#include "decimal.h"

#include <endian.h>
#include <string.h>

enum { LARGEST_EXPONENT = 10000, SAFE_DIGITS = 19 };

// Ten times this, plus a digit and rounding, stays below NEVER.
static const int64_t roomy = INT64_MAX / 10 - 1;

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

static bool parse_any(const char *text, size_t size, int scale, int64_t *value) {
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
    if (number > roomy)
      return false;
    number = number * 10 + (digit < last ? *digit++ - '0' : 0);
  }
  digit += digit == point && digit < last;
  number += wanted == 0 && digit < last && *digit >= '5';
  *value = is_negative ? -number : number;
  return true;
}

// Appends the digits from `at` on to `number`, which may overflow, and returns their end.
static inline const char *take_digits(const char *at, const char *end, uint64_t *number) {
  for (uint64_t eight; end - at >= 8; at += 8) {
    memcpy(&eight, at, sizeof eight);
    eight = le64toh(eight) ^ 0x3030303030303030u;
    if ((eight | (eight + 0x0606060606060606u)) & 0xf0f0f0f0f0f0f0f0u)
      break;
    // Neighbours join into numbers of two digits, then four, then eight.
    eight = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ffu;
    eight = (eight * 100 + (eight >> 16)) & 0x0000ffff0000ffffu;
    *number = *number * 100000000 + (uint32_t)(eight * 10000 + (eight >> 32));
  }
  for (unsigned digit; at < end && (digit = (unsigned)(*at - '0')) <= 9; at++)
    *number = *number * 10 + digit;
  return at;
}

// Nearly all numbers are DIGITS or DIGITS.DIGITS, and are read here in one pass.
bool parse_decimal(const char *text, size_t size, int scale, int64_t *value) {
  const char *end = text + size;
  uint64_t number = 0;
  const char *at = take_digits(text, end, &number);
  if (at == text || at - text + scale > SAFE_DIGITS || (at < end && *at != '.'))
    return parse_any(text, size, scale, value);
  at += at < end;
  for (int i = 0; i < scale; i++) {
    bool is_digit = at < end && (unsigned)(*at - '0') <= 9;
    number = number * 10 + (is_digit ? (unsigned)(*at++ - '0') : 0);
  }
  if (skip_digits(at, end) != end || number > (uint64_t)roomy * 10)
    return parse_any(text, size, scale, value);
  *value = (int64_t)number + (at < end && *at >= '5');
  return true;
}
