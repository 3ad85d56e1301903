/* Takes words and numbers off the front of a text. */
#ifndef PERF_SCRIPT_WORDS_H
#define PERF_SCRIPT_WORDS_H

#include <xhost/kit/lines.h>

static inline xh_text text_between(const char *start, const char *end) {
  return (xh_text){start, (size_t)(end - start)};
}

static inline const char *end_of(xh_text text) { return text.bytes + text.size; }

static inline bool is_same_text(xh_text left, xh_text right) {
  return left.size == right.size && (!left.size || memcmp(left.bytes, right.bytes, left.size) == 0);
}

static inline xh_text text_of(const char *string) { return (xh_text){string, strlen(string)}; }

static inline bool take_prefix(xh_text *text, const char *prefix) {
  size_t size = strlen(prefix);
  if (text->size < size || memcmp(text->bytes, prefix, size) != 0)
    return false;
  *text = text_between(text->bytes + size, end_of(*text));
  return true;
}

/* Drops all up to the end of the first `mark`. */
static inline bool take_through(xh_text *text, const char *mark) {
  const char *found = text->size ? memmem(text->bytes, text->size, mark, strlen(mark)) : NULL;
  if (found)
    *text = text_between(found + strlen(mark), end_of(*text));
  return found;
}

/* Empty at the end. */
static inline xh_text take_word(xh_text *text) {
  xh_text word = xh_without_indent(*text);
  const char *at = word.bytes, *end = end_of(word);
  while (at < end && !xh_is_blank(*at))
    at++;
  *text = text_between(at, end);
  return text_between(word.bytes, at);
}

/* Without "0x". False without digits, or with more than 64 bits hold. */
static inline bool take_hex(xh_text *text, uint64_t *number) {
  size_t size = 0;
  uint64_t value = 0;
  for (; size < text->size; size++) {
    unsigned character = (uint8_t)text->bytes[size], letter = (character | 0x20) - 'a';
    if (character - '0' > 9 && letter > 5)
      break;
    value = value << 4 | ((character & 0xf) + 9 * (character >> 6));
  }
  *number = value;
  *text = text_between(text->bytes + size, end_of(*text));
  return size > 0 && size <= 16;
}

static inline bool take_decimal(xh_text *text, uint64_t *number) {
  size_t size = 0;
  uint64_t value = 0;
  for (; size < text->size && (unsigned)(text->bytes[size] - '0') <= 9; size++)
    value = value * 10 + (unsigned)(text->bytes[size] - '0');
  *number = value;
  *text = text_between(text->bytes + size, end_of(*text));
  return size > 0 && size <= 19;
}

static inline bool take_id(xh_text *text, int32_t *id) {
  bool is_negative = take_prefix(text, "-");
  uint64_t number;
  bool is_taken = take_decimal(text, &number) && number <= UINT32_MAX;
  *id = (int32_t)(uint32_t)(is_negative ? -number : number);
  return is_taken;
}

#endif
