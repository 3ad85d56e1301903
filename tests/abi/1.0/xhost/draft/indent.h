/* Indentation that shows a depth in a text view. */
#ifndef XHOST_DRAFT_INDENT_H
#define XHOST_DRAFT_INDENT_H

#include <xhost/kit/write.h>

/* How many levels to indent on `out`, after `used` columns of figures: 32, or on a terminal as many
 * as leave room for a name. */
static inline uint32_t xh_indent_levels(const xh_output *out, size_t used) {
  const size_t most = 32, least = 4, name_width = 40;
  size_t levels = out->columns > used + name_width ? (out->columns - used - name_width) / 2 : 0;
  return (uint32_t)(!out->columns || levels > most ? most : levels < least ? least : levels);
}

/* Past `levels` the level is written as in "[33] ", so that a deep tree's text does not grow with
 * the square of its depth. Returns how many columns it took. */
static inline size_t xh_put_indent(xh_output *out, uint32_t level, uint32_t levels) {
  size_t spaces = 2 * (size_t)(level < levels ? level : levels);
  xh_put_repeated(out, ' ', spaces);
  if (level <= levels)
    return spaces;
  char digits[XH_DIGITS_ROOM];
  size_t length = (size_t)(xh_digits(digits, level) - digits);
  xh_put_char(out, '[');
  xh_put_bytes(out, digits, length);
  xh_put(out, "] ");
  return spaces + length + 3;
}

#endif
