/* Writing to an output, or to memory. Nothing here escapes; see <xhost/kit/escape.h>. */
#ifndef XHOST_KIT_WRITE_H
#define XHOST_KIT_WRITE_H

#include <stdarg.h>
#include <string.h>
#include <xhost/output.h>

XH_BEGIN_KIT

/* Bytes that belong to someone else. */
typedef struct xh_text {
  const char *bytes;
  size_t size;
} xh_text;

/* Where up to `bytes` may be written, at most XH_OUTPUT_ROOM. Set out->cursor behind them. */
static inline char *xh_room(xh_output *out, uint32_t bytes) {
  if ((size_t)(out->end - out->cursor) < bytes)
    out->make_room(out, bytes);
  return out->cursor;
}

void xh_put_in_pieces(xh_output *out, const void *bytes, size_t size);

static inline void xh_put_bytes(xh_output *out, const void *bytes, size_t size) {
  if ((size_t)(out->end - out->cursor) <= size) {
    xh_put_in_pieces(out, bytes, size);
  } else if (size) {
    memcpy(out->cursor, bytes, size);
    out->cursor += size;
  }
}

static inline void xh_put(xh_output *out, const char *text) {
  xh_put_bytes(out, text, strlen(text));
}

static inline void xh_put_char(xh_output *out, char character) {
  *xh_room(out, 1) = character;
  out->cursor++;
}

void xh_put_repeated(xh_output *out, char character, size_t count);

/* The room that xh_digits needs. */
#define XH_DIGITS_ROOM 24u

/* Writes a number in decimal, without a NUL, and returns its end. */
char *xh_digits(char *to, uint64_t number);

/* The leading digits of the last number. A zeroed one is empty. */
typedef struct xh_digit_memory {
  uint64_t leading;
  uint64_t size;
  char text[XH_DIGITS_ROOM];
} xh_digit_memory;

/* As xh_digits, but quicker for large numbers that lie close together, as times do. */
char *xh_time_digits(char *to, uint64_t number, xh_digit_memory *memory);

/* As xh_digits, a point and the decimals of `part` / `one`. `one` is a larger power of ten. */
static inline char *xh_decimals(char *to, uint64_t part, uint64_t one) {
  char *end = xh_digits(to, one + part);
  *to = '.';
  return end;
}

static inline void xh_put_unsigned(xh_output *out, uint64_t number) {
  out->cursor = xh_digits(xh_room(out, XH_DIGITS_ROOM), number);
}

void xh_put_signed(xh_output *out, int64_t number);

/* Some hundred nanoseconds a call: fine for each function, too slow for each record. */
XH_PRINTF(2, 3) void xh_printf(xh_output *out, const char *format, ...);
XH_PRINTF(2, 0) void xh_vprintf(xh_output *out, const char *format, va_list arguments);

/* An output in memory. It must not be moved between init and deinit. When memory runs out, `output`
 * is flagged XH_OUTPUT_BROKEN and its contents are lost. */
typedef struct xh_buffer {
  xh_output output;
  char *start;
  char first_storage[XH_OUTPUT_ROOM];
} xh_buffer;

/* Returns the output to write to. */
xh_output *xh_buffer_init(xh_buffer *buffer);
/* What was written, with a NUL behind it. Valid until the next write. */
xh_text xh_buffer_text(xh_buffer *buffer);
void xh_buffer_clear(xh_buffer *buffer);
/* Also safe on a zeroed buffer. */
void xh_buffer_deinit(xh_buffer *buffer);

XH_END_KIT
#endif
