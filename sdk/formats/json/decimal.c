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

static bool parse_any_decimal(const char *text, size_t size, int scale, int64_t *value) {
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

// Most numbers are digits with perhaps a point, and need no rounding.
bool xh_json_decimal(xh_text text, int scale, int64_t *value) {
  uint64_t number = 0;
  size_t at = 0;
  for (; at < text.size && (unsigned)(text.bytes[at] - '0') <= 9; at++)
    number = number * 10 + (unsigned)(text.bytes[at] - '0');
  bool is_plain = at > 0 && at + (size_t)scale <= 19;
  at += at < text.size && text.bytes[at] == '.';
  for (int place = 0; place < scale; place++) {
    bool has_digit = at < text.size && (unsigned)(text.bytes[at] - '0') <= 9;
    number = number * 10 + (has_digit ? (unsigned)(text.bytes[at++] - '0') : 0);
  }
  while (at < text.size && text.bytes[at] == '0')
    at++;
  if (!is_plain || at < text.size || number > (uint64_t)ROOMY_NUMBER * 10)
    return parse_any_decimal(text.bytes, text.size, scale, value);
  *value = (int64_t)number;
  return true;
}
