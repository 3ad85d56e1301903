#include <stdio.h>
#include <stdlib.h>
#include <xhost/kit/write.h>

// How much of `size` can be written at the cursor now: at least one byte.
static size_t next_piece(xh_output *out, size_t size) {
  xh_room(out, 1);
  size_t room = (size_t)(out->end - out->cursor);
  return size < room ? size : room;
}

void xh_put_in_pieces(xh_output *out, const void *bytes, size_t size) {
  for (size_t done = 0, piece; done < size; done += piece) {
    piece = next_piece(out, size - done);
    memcpy(out->cursor, (const char *)bytes + done, piece);
    out->cursor += piece;
  }
}

void xh_put_repeated(xh_output *out, char character, size_t count) {
  for (size_t piece; count; count -= piece) {
    piece = next_piece(out, count);
    memset(out->cursor, character, piece);
    out->cursor += piece;
  }
}

// The eight digits of a number below 10^8, one in each byte with the first lowest. Each step halves
// all groups of digits at once, dividing by multiplication.
static inline uint64_t spread_digits(uint64_t number) {
  uint64_t fours = number / 10000 | (number % 10000) << 32;
  uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fu;
  uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fu;
  return tens | (twos - tens * 10) << 8;
}

static char *store_digits(char *to, uint64_t digits, unsigned count) {
  digits |= 0x3030303030303030u;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  digits = __builtin_bswap64(digits);
#endif
  memcpy(to, &digits, sizeof digits);
  return to + count;
}

static inline char *leading_digits(char *to, uint64_t number) {
  uint64_t digits = spread_digits(number);
  unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
  return store_digits(to, digits >> 8 * zeros, 8 - zeros);
}

static const uint64_t group = 100000000;

char *xh_digits(char *to, uint64_t number) {
  if (number < group)
    return leading_digits(to, number);
  uint64_t upper = number / group;
  if (upper < group)
    to = leading_digits(to, upper);
  else
    to = store_digits(leading_digits(to, upper / group), spread_digits(upper % group), 8);
  return store_digits(to, spread_digits(number % group), 8);
}

char *xh_time_digits(char *to, uint64_t number, xh_digit_memory *memory) {
  uint64_t leading = number / group;
  if (leading == 0)
    return leading_digits(to, number);
  if (leading != memory->leading) {
    memory->leading = leading;
    memory->size = (uint64_t)(xh_digits(memory->text, leading) - memory->text);
  }
  memcpy(to, memory->text, sizeof memory->text);
  return store_digits(to + memory->size, spread_digits(number % group), 8);
}

void xh_put_signed(xh_output *out, int64_t number) {
  if (number < 0)
    xh_put_char(out, '-');
  xh_put_unsigned(out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void xh_vprintf(xh_output *out, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  char *cursor = xh_room(out, 256);
  size_t room = (size_t)(out->end - cursor);
  int size = vsnprintf(cursor, room, format, arguments);
  char *text;
  if (size >= 0 && (size_t)size < room) {
    out->cursor += size;
  } else if (vasprintf(&text, format, again) >= 0) {
    xh_put_bytes(out, text, (size_t)size);
    free(text);
  } else {
    out->flags |= XH_OUTPUT_BROKEN;
  }
  va_end(again);
}

void xh_printf(xh_output *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  xh_vprintf(out, format, arguments);
  va_end(arguments);
}
