#include "host/values.h"

#include "host/host_options.h"
#include "host/options.h"
#include "symbols/module_list.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <xhost/kit/pattern.h>

bool value_is_path(const xh_option *option) {
  return option->type == XH_INPUT_PATH || option->type == XH_OUTPUT_PATH;
}

bool value_is_text(const xh_option *option) {
  return option->type == XH_TEXT || option->type == XH_PATTERN || value_is_path(option);
}

const char *value_name(const xh_option *option) {
  static const char *const names[] = {
      [XH_FLAG] = "true|false", [XH_INTEGER] = "N",       [XH_NUMBER] = "NUMBER",
      [XH_TIME] = "TIME",       [XH_TEXT] = "TEXT",       [XH_PATTERN] = "REGEX",
      [XH_INPUT_PATH] = "FILE", [XH_OUTPUT_PATH] = "FILE"};
  return option->values ? option->values : names[option->type];
}

size_t value_size(const xh_option *option) {
  static const size_t sizes[] = {[XH_FLAG] = sizeof(uint32_t),
                                 [XH_CHOICE] = sizeof(uint32_t),
                                 [XH_INTEGER] = sizeof(uint64_t),
                                 [XH_NUMBER] = sizeof(double),
                                 [XH_TIME] = sizeof(xh_time)};
  bool repeats = option->flags & XH_OPTION_REPEATS;
  if (value_is_text(option))
    return repeats ? sizeof(xh_array) : sizeof(xh_string);
  return !repeats && option->type <= XH_TIME ? sizes[option->type] : 0;
}

xh_text choice_word(const char *words, size_t index) {
  for (; index; index--) {
    if (!(words = strchr(words, '|')))
      return (xh_text){0};
    words++;
  }
  return (xh_text){words, strcspn(words, "|")};
}

static bool is_spelling_of(xh_text word, const char *text) {
  for (size_t at = 0, size; at <= word.size; at += size + 1) {
    size = strcspn(word.bytes + at, "=|");
    if (strlen(text) == size && strncasecmp(text, word.bytes + at, size) == 0)
      return true;
  }
  return false;
}

// The index among "a|b|c=synonym", or XH_NONE.
static uint32_t find_word(const char *words, const char *text) {
  xh_text word;
  for (uint32_t index = 0; (word = choice_word(words, index)).bytes; index++)
    if (is_spelling_of(word, text))
      return index;
  return XH_NONE;
}

static bool parse_flag(const char *text, uint32_t *flag, failure *error) {
  uint32_t index = find_word("false|true|no|yes|off|on|0|1", text);
  *flag = index % 2;
  return index != XH_NONE || fail_usage(error, "takes true or false, not '%s'", text);
}

static bool parse_choice(const xh_option *option, const char *text, uint32_t *index,
                         failure *error) {
  *index = find_word(option->values, text);
  return *index != XH_NONE || fail_usage(error, "takes %s, not '%s'", option->values, text);
}

static bool check_range(const xh_option *option, double value, const char *text, failure *error) {
  if (value < option->minimum)
    return fail_usage(error, "must be at least %.15g, not %s", option->minimum, text);
  if (option->maximum != 0 && value > option->maximum)
    return fail_usage(error, "must be at most %.15g, not %s", option->maximum, text);
  return true;
}

// Returns what follows the digits, or NULL.
static const char *read_whole(const char *text, uint64_t *value) {
  char *end;
  errno = 0;
  *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
  return isdigit((uint8_t)*text) && errno == 0 ? end : NULL;
}

// A gigahertz is no power of two.
static bool parse_frequency(const xh_option *option, const char *text, uint64_t *value,
                            failure *error) {
  static const long double hertz[] = {1, 1e3L, 1e6L, 1e9L};
  char *unit;
  long double amount = strtold(text, &unit);
  uint32_t index = find_word("=hz|k=khz|m=mhz|g=ghz", unit + strspn(unit, " "));
  if (unit == text || index == XH_NONE || !(amount >= 0 && amount * hertz[index] < 0x1p63L))
    return fail_usage(error, "takes ticks per second, such as 2400000000 or 2.4GHz, not '%s'",
                      text);
  *value = (uint64_t)(amount * hertz[index] + 0.5L);
  return check_range(option, (double)*value, text, error);
}

static bool parse_integer(const xh_option *option, const char *text, uint64_t *value,
                          failure *error) {
  if (option == option_named(host_option_table(), "frequency"))
    return parse_frequency(option, text, value, error);
  const char *suffix = read_whole(text, value);
  uint32_t index = suffix ? find_word("|b||k|kb|kib|m|mb|mib|g|gb|gib", suffix) : XH_NONE;
  if (index == XH_NONE || __builtin_mul_overflow(*value, (uint64_t)1 << index / 3 * 10, value))
    return fail_usage(error, "takes a whole number, not '%s'", text);
  return check_range(option, (double)*value, text, error);
}

static bool parse_number(const xh_option *option, const char *text, double *value, failure *error) {
  char *end;
  *value = strtod(text, &end);
  // A per cent sign is allowed only where the number is one.
  bool is_percentage = option->values && strcmp(option->values, "PCT") == 0;
  if (end == text || strcmp(end, is_percentage && *end ? "%" : "") != 0 || !isfinite(*value))
    return fail_usage(error, "takes a number such as 2.5, not '%s'", text);
  return check_range(option, *value, text, error);
}

static bool parse_time(const char *text, xh_time *time, failure *error) {
  static const long double nanoseconds[] = {1, 1e3L, 1e3L, 1e3L, 1e6L, 1e9L};
  *time = (xh_time){.unit = XH_TIME_TICKS};
  const char *rest = read_whole(text, &time->amount);
  if (rest && !*rest)
    return true;
  char *unit;
  long double amount = strtold(text, &unit);
  uint32_t index = find_word("ns|us|\xc2\xb5s|\xce\xbcs|ms|s", unit + strspn(unit, " "));
  if (unit == text || index == XH_NONE || !(amount >= 0 && amount * nanoseconds[index] < 0x1p63L))
    return fail_usage(error, "takes a time such as 250us, 1.5ms or 2s, or whole ticks, not '%s'",
                      text);
  *time = (xh_time){(uint64_t)(amount * nanoseconds[index] + 0.5L), XH_TIME_NANOSECONDS, 0};
  return true;
}

static bool check_pattern(const char *text, failure *error) {
  regex_t compiled;
  int status = xh_pattern_compile(&compiled, text);
  if (status == 0) {
    regfree(&compiled);
    return true;
  }
  if (status == REG_ESIZE)
    return fail_usage(error,
                      "is too big: it may nest %d groups, repeat %d characters, and have %d "
                      "loops over what may be empty",
                      XH_PATTERN_DEEPEST, XH_PATTERN_MOST_COPIED, XH_PATTERN_MOST_EMPTY_LOOPS);
  char cause[128];
  regerror(status, &compiled, cause, sizeof cause);
  return fail_usage(error, "takes a regular expression, and '%s' is none: %s", text, cause);
}

bool value_parse(const xh_option *option, const char *text, void *field, failure *error) {
  switch (option->type) {
  case XH_FLAG:
    return parse_flag(text, field, error);
  case XH_CHOICE:
    return parse_choice(option, text, field, error);
  case XH_INTEGER:
    return parse_integer(option, text, field, error);
  case XH_NUMBER:
    return parse_number(option, text, field, error);
  case XH_TIME:
    return parse_time(text, field, error);
  default:
    *(const char **)field = text;
    if (!*text && option->type != XH_TEXT)
      return fail_usage(error, "is empty");
    return option->type != XH_PATTERN || check_pattern(text, error);
  }
}

void value_mark_unset(const xh_option *option, void *field) {
  if (option->type == XH_INTEGER)
    *(uint64_t *)field = UINT64_MAX;
  else if (option->type == XH_NUMBER)
    *(double *)field = NAN;
  else if (option->type == XH_FLAG)
    *(uint32_t *)field = XH_NONE;
}

xh_array value_texts(const xh_option *option, const void *state) {
  const void *field = (const char *)state + option->offset;
  if (option->flags & XH_OPTION_REPEATS)
    return *(const xh_array *)field;
  return xh_array_of(field, *(const xh_string *)field != NULL, sizeof(xh_string));
}

size_t object_prefix_length(const xh_option *option, const char *path) {
  return option->flags & XH_OPTION_BINARY ? object_number_length(path) : 0;
}
