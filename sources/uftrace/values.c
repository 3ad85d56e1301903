#include "values.h"

#include <inttypes.h>
#include <math.h>

enum { LENGTH_SIZE = 2, EXTENDED_FLOAT_SIZE = 10 };

static bool is_string(const value_spec *spec) { return spec->format == 's' || spec->format == 'S'; }

static size_t padded_size(const value_spec *spec, const folder *files, const uint8_t *bytes) {
  size_t size =
      is_string(spec) ? LENGTH_SIZE + (size_t)folder_number(files, bytes, LENGTH_SIZE) : spec->size;
  return (size + 3) & ~(size_t)3;
}

size_t values_size(const value_layout *layout, const folder *files, const uint8_t *bytes,
                   size_t available) {
  size_t size = 0;
  XH_EACH (value_spec, spec, XH_VIEW(*layout)) {
    if (size > available || (is_string(spec) && size + LENGTH_SIZE > available))
      return available + 1;
    size += padded_size(spec, files, bytes + size);
  }
  return (size + 7) & ~(size_t)7;
}

static double float_of(const value_spec *spec, const folder *files, const uint8_t *bytes) {
  if (spec->size == EXTENDED_FLOAT_SIZE) {
    int top = (int)folder_number(files, bytes + 8, 2);
    double size = ldexp((double)folder_number(files, bytes, 8), (top & 0x7fff) - 16383 - 63);
    return top & 0x8000 ? -size : size;
  }
  uint64_t bits = folder_number(files, bytes, spec->size);
  if (spec->size == sizeof(float)) {
    float narrow;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return narrow;
  }
  double wide;
  memcpy(&wide, &bits, sizeof wide);
  return wide;
}

static void put_quoted(xh_output *out, char quote, const uint8_t *bytes, size_t size) {
  xh_put_char(out, quote);
  xh_put_bytes(out, bytes, size);
  xh_put_char(out, quote);
}

// Writes the number, and returns it with its sign extended if it has one.
static uint64_t put_integer(xh_output *out, const value_spec *spec, uint64_t number) {
  if (spec->format == 'c') {
    put_quoted(out, '\'', &(uint8_t){(uint8_t)number}, 1);
  } else if (spec->format == 'x' || spec->format == 'p') {
    xh_printf(out, "%#" PRIx64, number);
  } else if (spec->format == 'o') {
    xh_printf(out, "%#" PRIo64, number);
  } else if (spec->format == 'u') {
    xh_put_unsigned(out, number);
  } else {
    // Without a stated size an int is recorded as a whole register, whose upper half may be 0.
    bool is_negative_int = spec->format == 'd' && number >> 16 == 0xffff;
    uint64_t sign = (uint64_t)1 << (is_negative_int ? 31 : spec->size * 8 - 1);
    number = (number ^ sign) - sign;
    xh_put_signed(out, (int64_t)number);
  }
  return number;
}

bool values_decode(decoded_values *values, const value_layout *layout, const folder *files,
                   const uint8_t *bytes) {
  xh_output *out = values->text.start ? &values->text.output : xh_buffer_init(&values->text);
  xh_buffer_clear(&values->text);
  values->numbers.count = 0;
  if (!XH_RESERVE(values->numbers, layout->count))
    return false;
  XH_EACH (value_spec, spec, XH_VIEW(*layout)) {
    if (spec != layout->items)
      xh_put(out, ", ");
    if (is_string(spec))
      put_quoted(out, '"', bytes + LENGTH_SIZE, (size_t)folder_number(files, bytes, LENGTH_SIZE));
    else if (spec->format == 'f')
      xh_printf(out, "%g", float_of(spec, files, bytes));
    else if (spec->format == 't' || spec->size == 0 || spec->size > sizeof(uint64_t))
      xh_put(out, "{...}");
    else
      values->numbers.items[values->numbers.count++] =
          put_integer(out, spec, folder_number(files, bytes, spec->size));
    bytes += padded_size(spec, files, bytes);
  }
  return !(out->flags & XH_OUTPUT_BROKEN);
}
