#include "perf/preaggregated_line.h"

#include <ctype.h>

enum { MOST_WORDS = 6 };

typedef struct line_form {
  char letter;
  line_kind kind;
  size_t address_count;
  size_t spare_count; // mispredictions, which may follow
  const char *usage;
} line_form;

static const line_form forms[] = {
    {'S', LINE_SAMPLE, 1, 0, "'S ADDRESS COUNT', with a hex address and a decimal count"},
    {'B', LINE_BRANCH, 2, 1, "'B FROM TO COUNT MISSES', with hex addresses and decimal counts"},
    {'F', LINE_RUN, 2, 0, "'F START END COUNT', with hex addresses and a decimal count"},
    {'T', LINE_TRACE, 3, 1, "'T FROM TO END COUNT', with hex addresses and a decimal count"},
};

// Stops one past MOST_WORDS.
static size_t split(xh_text text, xh_text words[MOST_WORDS + 1]) {
  const char *at = text.bytes, *end = at + text.size;
  size_t count = 0;
  while (count <= MOST_WORDS) {
    while (at < end && isspace((uint8_t)*at))
      at++;
    if (at == end || *at == '#')
      break;
    const char *start = at;
    while (at < end && !isspace((uint8_t)*at))
      at++;
    words[count++] = (xh_text){start, (size_t)(at - start)};
  }
  return count;
}

static bool parse_number(xh_text word, unsigned base, uint64_t *number) {
  *number = 0;
  for (size_t i = 0; i < word.size; i++) {
    int letter = tolower((uint8_t)word.bytes[i]);
    unsigned digit = (unsigned)(isdigit(letter) ? letter - '0' : letter - 'a' + 10);
    if (!isxdigit(letter) || digit >= base || __builtin_mul_overflow(*number, base, number) ||
        __builtin_add_overflow(*number, digit, number))
      return false;
  }
  return word.size > 0;
}

static xh_text after(xh_text word, size_t size) {
  return (xh_text){word.bytes + size, word.size - size};
}

static bool parse_prefix(xh_text prefix, text_address *address) {
  address->is_outside = prefix.size == 1 && toupper((uint8_t)prefix.bytes[0]) == 'X';
  if (address->is_outside)
    return true;
  address->build_id = prefix;
  for (size_t i = 0; i < prefix.size; i++)
    if (!isxdigit((uint8_t)prefix.bytes[i]))
      return false;
  return true;
}

// -1, -2 and -3 say that there is no such address, and why.
static bool parse_address(xh_text word, text_address *address) {
  enum { MARK_COUNT = 3 };
  const char *colon = word.size ? memchr(word.bytes, ':', word.size) : NULL;
  if (colon) {
    size_t size = (size_t)(colon - word.bytes);
    if (!parse_prefix((xh_text){word.bytes, size}, address))
      return false;
    word = after(word, size + 1);
  }
  if (word.size == 2 && word.bytes[0] == '-')
    return address->is_absent = word.bytes[1] >= '1' && word.bytes[1] <= '0' + MARK_COUNT;
  if (word.size > 2 && word.bytes[0] == '0' && tolower((uint8_t)word.bytes[1]) == 'x')
    word = after(word, 2);
  bool is_number = parse_number(word, 16, &address->value);
  address->is_absent = address->value > UINT64_MAX - MARK_COUNT;
  return is_number;
}

static bool parse_fields(const line_form *form, const xh_text *fields, size_t count,
                         profile_line *line) {
  size_t needed = form->address_count + 1;
  uint64_t spare;
  if (count < needed || count > needed + form->spare_count)
    return false;
  for (size_t i = 0; i < form->address_count; i++)
    if (!parse_address(fields[i], &line->addresses[i]))
      return false;
  line->kind = form->kind;
  return parse_number(fields[needed - 1], 10, &line->count) &&
         (count == needed || parse_number(fields[needed], 10, &spare));
}

const char *parse_profile_line(xh_text text, profile_line *line) {
  xh_text words[MOST_WORDS + 1] = {{0}};
  size_t count = split(text, words);
  *line = (profile_line){.kind = LINE_BLANK};
  if (!count)
    return NULL;
  int letter = words[0].size == 1 ? toupper((uint8_t)words[0].bytes[0]) : 0;
  if (letter == 'E') {
    if (count != 2)
      return "'E EVENT'";
    *line = (profile_line){.kind = LINE_EVENT, .event = words[1]};
    return NULL;
  }
  // 'r' is a run and 'R' a trace, both after a return. Their lengths differ too.
  if (letter == 'R')
    letter = count == 4 ? 'F' : 'T';
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
    if (forms[i].letter == letter)
      return parse_fields(&forms[i], words + 1, count - 1, line) ? NULL : forms[i].usage;
  return "a line that starts with E, S, B, F, T or R";
}
