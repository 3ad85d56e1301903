#include "line.h"

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static const char *before_digits(const char *start, const char *end) {
  while (end > start && is_digit(end[-1]))
    end--;
  return end;
}

bool take_figure(xh_text *line, figure *taken) {
  const char *end = line->bytes + line->size, *whole_end = end;
  const char *digits = before_digits(line->bytes, end);
  *taken = (figure){0};
  bool rounds_up = false;
  if (digits > line->bytes && digits[-1] == '.') {
    rounds_up = digits < end && *digits >= '5';
    for (const char *decimal = digits; decimal < end; decimal++)
      taken->was_rounded |= *decimal != '0';
    whole_end = digits - 1;
    digits = before_digits(line->bytes, whole_end);
  }
  if (digits == whole_end || (digits > line->bytes && !xh_is_blank(digits[-1])))
    return false;
  for (const char *digit = digits; digit < whole_end; digit++)
    taken->is_too_large |= __builtin_mul_overflow(taken->amount, 10u, &taken->amount) ||
                           __builtin_add_overflow(taken->amount, *digit - '0', &taken->amount);
  taken->is_too_large |= __builtin_add_overflow(taken->amount, rounds_up, &taken->amount);
  *line = xh_without_last_blanks((xh_text){line->bytes, (size_t)(digits - line->bytes)});
  return true;
}

bool says_nothing(xh_text line) {
  return line.size == 0 || (*line.bytes == '#' && (line.size == 1 || xh_is_blank(line.bytes[1])));
}

survey survey_lines(xh_text lines) {
  survey seen = {0};
  for (xh_text line; xh_take_line(&lines, &line);) {
    figure taken;
    line = xh_without_indent(line);
    if (says_nothing(line))
      continue;
    if (seen.stacks + seen.others == 0)
      seen.has_separator = memchr(line.bytes, ';', line.size);
    if (!take_figure(&line, &taken)) {
      seen.others++;
    } else if (line.size) {
      seen.stacks++;
      seen.differences += take_figure(&line, &taken);
    }
  }
  return seen;
}
