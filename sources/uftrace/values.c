#include "values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { LENGTH_SIZE = 2, EXTENDED_FLOAT_SIZE = 10 };

static const char OPAQUE[] = "{...}";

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

// 0.1f is to be 0.1, and not the double that is nearest to that float.
static double without_false_digits(float narrow) {
  char text[32];
  for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, narrow);
    if (strtof(text, NULL) == narrow)
      break;
  }
  return strtod(text, NULL);
}

// `strings` has room for it.
static xh_value take_text(decoded_values *values, const char *quote, const void *bytes,
                          size_t size) {
  xh_put(&values->text.output, quote);
  xh_put_bytes(&values->text.output, bytes, size);
  xh_put(&values->text.output, quote);
  char *kept = memcpy(values->strings.items + values->strings.count, bytes, size);
  kept[size] = '\0';
  values->strings.count += size + 1;
  return (xh_value){.type = XH_VALUE_TEXT, .text = kept};
}

static xh_value take_float(decoded_values *values, const value_spec *spec, double real) {
  xh_printf(&values->text.output, "%g", real);
  return (xh_value){.type = XH_VALUE_REAL,
                    .real = spec->size == sizeof(float) ? without_false_digits((float)real) : real};
}

// `numbers` has room for it.
static xh_value take_integer(decoded_values *values, const value_spec *spec, uint64_t number) {
  xh_output *out = &values->text.output;
  xh_value value = {.type = XH_VALUE_UNSIGNED, .whole = number};
  if (spec->format == 'c') {
    value = take_text(values, "'", &(uint8_t){(uint8_t)number}, 1);
  } else if (spec->format == 'x' || spec->format == 'p') {
    xh_printf(out, "%#" PRIx64, number);
    value.type = XH_VALUE_ADDRESS;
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
    value = (xh_value){.type = XH_VALUE_SIGNED, .whole = number};
  }
  values->numbers.items[values->numbers.count++] = number;
  return value;
}

static xh_value take_value(decoded_values *values, const value_spec *spec, const folder *files,
                           const uint8_t *bytes) {
  if (is_string(spec))
    return take_text(values, "\"", bytes + LENGTH_SIZE,
                     (size_t)folder_number(files, bytes, LENGTH_SIZE));
  if (spec->format == 'f')
    return take_float(values, spec, float_of(spec, files, bytes));
  if (spec->format == 't' || spec->size == 0 || spec->size > sizeof(uint64_t))
    return take_text(values, "", OPAQUE, strlen(OPAQUE));
  return take_integer(values, spec, folder_number(files, bytes, spec->size));
}

bool values_decode(decoded_values *values, const value_layout *layout, const folder *files,
                   const uint8_t *bytes, size_t size) {
  xh_output *out = values->text.start ? &values->text.output : xh_buffer_init(&values->text);
  xh_buffer_clear(&values->text);
  values->numbers.count = values->typed.count = values->strings.count = 0;
  if (!XH_RESERVE(values->numbers, layout->count) || !XH_RESERVE(values->typed, layout->count) ||
      !XH_RESERVE(values->strings, size + layout->count * sizeof OPAQUE))
    return false;
  XH_EACH (value_spec, spec, XH_VIEW(*layout)) {
    if (spec != layout->items)
      xh_put(out, ", ");
    xh_value value = take_value(values, spec, files, bytes);
    value.name = spec->name;
    values->typed.items[values->typed.count++] = value;
    bytes += padded_size(spec, files, bytes);
  }
  return !(out->flags & XH_OUTPUT_BROKEN);
}

void values_deinit(decoded_values *values) {
  free(values->numbers.items);
  free(values->typed.items);
  free(values->strings.items);
  xh_buffer_deinit(&values->text);
}
