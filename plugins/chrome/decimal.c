#include "decimal.h"

#include <endian.h>
#include <string.h>

enum { LARGEST_EXPONENT = 10000 };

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

// The 1 to 8 bytes as the top of a little-endian word, each less '0'. Overlapping loads spare a
// loop, whose length could not be predicted.
static inline uint64_t load_digits(const char *text, size_t size) {
  const uint8_t *bytes = (const uint8_t *)text;
  uint64_t word;
  if (size >= 4) {
    uint32_t first, last;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + size - 4, sizeof last);
    word = le32toh(first) | (uint64_t)le32toh(last) << 8 * (size - 4);
  } else {
    word = bytes[0] | (uint64_t)bytes[size / 2] << 8 * (size / 2) |
           (uint64_t)bytes[size - 1] << 8 * (size - 1);
  }
  return (word ^ 0x3030303030303030u) << 8 * (8 - size);
}

// Zero unless a byte is no digit.
static inline uint64_t strays_in(uint64_t digits) {
  return (digits | ((digits & 0x0f0f0f0f0f0f0f0fu) + 0x0606060606060606u)) & 0xf0f0f0f0f0f0f0f0u;
}

// Neighbours join into numbers of two digits, then four, then eight.
static inline uint64_t join_digits(uint64_t digits) {
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffu;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffffu;
  return (uint32_t)(digits * 10000 + (digits >> 32));
}

// Nearly all numbers have at most 16 digits, and perhaps a point and up to 7 more.
bool parse_decimal(const char *text, size_t size, int scale, int64_t *value) {
  static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
  if (size == 0)
    return false;
  uint64_t tail = size > 8 ? load_digits(text + size - 8, 8) : load_digits(text, size);
  uint64_t strays = strays_in(tail);
  if (!strays && size <= 8) {
    *value = (int64_t)(join_digits(tail) * powers[scale]);
    return true;
  }
  size_t decimals = strays ? (size_t)__builtin_clzll(strays) / 8 : 0;
  size_t whole = size - decimals - (strays != 0);
  if (whole == 0 || whole > 16 || (strays && text[whole] != '.'))
    return parse_any(text, size, scale, value);
  uint64_t high = whole > 8 ? load_digits(text, whole - 8) : 0;
  uint64_t low = whole > 8 ? load_digits(text + whole - 8, 8) : load_digits(text, whole);
  uint64_t fraction = join_digits(tail & ~(UINT64_MAX >> 8 * decimals)) * powers[7 - decimals];
  uint64_t number = (join_digits(high) * 100000000 + join_digits(low)) * powers[scale] +
                    (fraction * powers[scale] + powers[7] / 2) / powers[7];
  if (strays_in(high) || strays_in(low) || number > (uint64_t)roomy * 10)
    return parse_any(text, size, scale, value);
  *value = (int64_t)number;
  return true;
}
