/* Indentation that shows a depth in a text view. */
#ifndef XHOST_KIT_INDENT_H
#define XHOST_KIT_INDENT_H

#include <xhost/kit/write.h>

#define XH_INDENT_LEVELS 32u

/* Past XH_INDENT_LEVELS the level is written as a number, so that a deep tree's text does not grow
 * with the square of its depth. Returns how many columns it took. */
static inline size_t xh_put_indent(xh_output *out, uint32_t level) {
  size_t spaces = 2 * (size_t)(level < XH_INDENT_LEVELS ? level : XH_INDENT_LEVELS);
  xh_put_repeated(out, ' ', spaces);
  if (level <= XH_INDENT_LEVELS)
    return spaces;
  char digits[XH_DIGITS_ROOM];
  size_t length = (size_t)(xh_digits(digits, level) - digits);
  xh_put_char(out, '[');
  xh_put_bytes(out, digits, length);
  xh_put(out, "] ");
  return spaces + length + 3;
}

#endif
