/* Exact decimal numbers. A double cannot hold microseconds since 1970 to the nanosecond. */
#ifndef CHROME_DECIMAL_H
#define CHROME_DECIMAL_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Ten times this, plus a digit and rounding, stays below NEVER. */
#define ROOMY_NUMBER (INT64_MAX / 10 - 1)

/* The JSON number in `text` times 10 to the power `scale`, rounded to the nearest whole number.
 * `scale` is 0 to 3. False if it is no number or does not fit. */
bool parse_any_decimal(const char *text, size_t size, int scale, int64_t *value);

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

// The same, and fast for at most 16 digits, perhaps with a point and up to 7 more. Each caller has
// its own copy, whose branches learn the usual length of that member.
static inline __attribute__((always_inline)) bool parse_decimal(const char *text, size_t size,
                                                                int scale, int64_t *value) {
  static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  if (size == 0)
    return false;
  size_t head = size > 8 ? size - 8 : 0, places = 8, decimals = 0;
  uint64_t tail = load_digits(text + head, size - head);
  uint64_t strays = strays_in(tail);
  size_t whole = size;
  if (strays) {
    decimals = (size_t)__builtin_clzll(strays) / 8;
    whole -= decimals + 1;
    uint64_t before_decimals = UINT64_MAX >> 8 * decimals;
    tail = (tail << 8 & before_decimals) | (tail & ~before_decimals);
    strays = strays_in(tail) | (text[whole] != '.');
    places--;
  }
  if (whole - 1 >= 16)
    return parse_any_decimal(text, size, scale, value);
  bool rounds_up = false;
  if (decimals > (size_t)scale) {
    rounds_up = text[whole + 1 + (size_t)scale] >= '5';
    tail <<= 8 * (decimals - (size_t)scale);
    places -= decimals - (size_t)scale;
    decimals = (size_t)scale;
  }
  uint64_t number = 0;
  for (size_t at = 0, count = (head - 1) % 8 + 1; at < head; at += count, count = 8) {
    uint64_t digits = load_digits(text + at, count);
    strays |= strays_in(digits);
    number = number * powers[8] + join_digits(digits);
  }
  number = (number * powers[places] + join_digits(tail)) * powers[(size_t)scale - decimals];
  if (strays || number > (uint64_t)ROOMY_NUMBER * 10)
    return parse_any_decimal(text, size, scale, value);
  *value = (int64_t)number + rounds_up;
  return true;
}

#endif
