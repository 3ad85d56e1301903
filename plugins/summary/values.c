#include "values.h"

enum { MORE = 0x80, PAYLOAD = 0x7f, LONGEST_ENTRY = 20 };

static inline char *put_number(char *to, uint64_t number) {
  for (; number > PAYLOAD; number >>= 7)
    *to++ = (char)(number | MORE);
  *to++ = (char)number;
  return to;
}

// Twice a step may need 65 bits, so the first byte is made by itself.
static inline char *put_entry(char *to, uint64_t step, uint64_t count) {
  uint64_t rest = step >> 6;
  *to++ = (char)((step << 1 & PAYLOAD) | (count != 1) | (rest ? MORE : 0));
  if ((rest | count) > PAYLOAD) {
    to = rest ? put_number(to, rest) : to;
    return count == 1 ? to : put_number(to, count);
  }
  // Which of these bytes are needed cannot be predicted.
  *to = (char)rest;
  to += rest != 0;
  *to = (char)count;
  return to + (count != 1);
}

void values_encode(xh_output *out, xh_array values) {
  uint64_t previous = 0;
  XH_EACH (xh_value_count, entry, values) {
    out->cursor = put_entry(xh_room(out, LONGEST_ENTRY), entry->value - previous, entry->count);
    previous = entry->value;
  }
}

// Adds a number's bits to `number`, from `shift` on. Returns its end, or NULL.
static inline const uint8_t *take_number(const uint8_t *next, const uint8_t *end, unsigned shift,
                                         uint64_t *number) {
  for (; next < end && shift < 64; shift += 7) {
    uint64_t bits = *next & PAYLOAD;
    if (bits << shift >> shift != bits)
      return NULL;
    *number |= bits << shift;
    if (!(*next++ & MORE))
      return next;
  }
  return NULL;
}

bool values_decode(const uint8_t *bytes, size_t size, value_list *values) {
  values->count = 0;
  if (size == 0)
    return true;
  uint64_t value = 0;
  for (const uint8_t *next = bytes, *end = bytes + size; next < end;) {
    uint8_t first = *next++;
    uint64_t step = (uint64_t)(first & PAYLOAD) >> 1;
    uint64_t count = !(first & 1);
    if ((first & MORE && !(next = take_number(next, end, 6, &step))) ||
        (first & 1 && !(next = take_number(next, end, 0, &count))) ||
        __builtin_add_overflow(value, step, &value) || count == 0)
      return false;
    values->items[values->count++] = (xh_value_count){value, count};
  }
  return true;
}
