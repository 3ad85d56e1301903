// Each function returns the end of what begins at `at`, or NULL.
#include "json_syntax.h"

#include <xhost/kit/escape.h>

#define DIGITS "0123456789"

enum { DEEPEST = 200 };

static const char *past_blanks(const char *at) { return at + strspn(at, " "); }

static const char *past_digits(const char *at) {
  size_t count = strspn(at, DIGITS);
  return count ? at + count : NULL;
}

static const char *past_number(const char *at) {
  at += *at == '-';
  at = *at == '0' ? at + 1 : past_digits(at);
  if (at && *at == '.')
    at = past_digits(at + 1);
  if (at && (*at == 'e' || *at == 'E'))
    at = past_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
  return at;
}

static const char *past_character(const char *at) {
  if (*at == '\\' && at[1] == 'u')
    return strspn(at + 2, DIGITS "abcdefABCDEF") >= 4 ? at + 6 : NULL;
  if (*at == '\\')
    return at[1] && strchr("\"\\/bfnrt", at[1]) ? at + 2 : NULL;
  uint32_t character;
  size_t length = xh_utf8_next(at, strnlen(at, 4), &character);
  return length && !xh_is_control(character) ? at + length : NULL;
}

static const char *past_string(const char *at) {
  if (*at++ != '"')
    return NULL;
  while (at && *at != '"')
    at = past_character(at);
  return at ? at + 1 : NULL;
}

static const char *past_key(const char *at) {
  at = past_string(past_blanks(at));
  return at && *(at = past_blanks(at)) == ':' ? at + 1 : NULL;
}

static const char *past_value(const char *at, unsigned depth);

static const char *past_container(const char *at, unsigned depth) {
  char closing = *at == '{' ? '}' : ']';
  if (*past_blanks(at + 1) == closing)
    return past_blanks(at + 1) + 1;
  do {
    at = closing == '}' ? past_key(at + 1) : at + 1;
    at = at ? past_value(at, depth + 1) : NULL;
  } while (at && *(at = past_blanks(at)) == ',');
  return at && *at == closing ? at + 1 : NULL;
}

static const char *past_value(const char *at, unsigned depth) {
  static const char *const words[] = {"true", "false", "null"};
  at = past_blanks(at);
  if (*at == '{' || *at == '[')
    return depth < DEEPEST ? past_container(at, depth) : NULL;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strncmp(at, words[i], strlen(words[i])) == 0)
      return at + strlen(words[i]);
  return *at == '"' ? past_string(at) : past_number(at);
}

bool xh_is_json_line(const char *text) {
  const char *end = past_value(text, 0);
  return end && !*past_blanks(end);
}
