/* Writes a row of values either as a JSON object or as a CSV line, so that one function serves both
 * formats. Keys need no escaping. */
#ifndef XHOST_DRAFT_FIELDS_H
#define XHOST_DRAFT_FIELDS_H

#include <math.h>
#include <stdbool.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

/* Set `out` and `is_csv`. It may be used for one row after another. */
typedef struct xh_fields {
  xh_output *out;
  bool is_csv;
  bool has_field;
} xh_fields;

/* Begins a field. Write one value to the result. */
static inline xh_output *xh_field(xh_fields *fields, const char *key) {
  if (!fields->is_csv) {
    xh_put_bytes(fields->out, fields->has_field ? ",\"" : "{\"", 2);
    xh_put(fields->out, key);
    xh_put(fields->out, "\":");
  } else if (fields->has_field) {
    xh_put_char(fields->out, ',');
  }
  fields->has_field = true;
  return fields->out;
}

/* Returns `is_known`. If it is false the field is null or empty; otherwise write its value. */
static inline bool xh_field_if(xh_fields *fields, const char *key, bool is_known) {
  xh_put(xh_field(fields, key), is_known || fields->is_csv ? "" : "null");
  return is_known;
}

/* A whole field, null or empty unless `value` is finite. */
static inline void xh_real_field(xh_fields *fields, const char *key, double value) {
  if (!xh_field_if(fields, key, isfinite(value)))
    return;
  if (value >= 0 && value < 18446744073709551616.0 && value == (double)(uint64_t)value)
    xh_put_unsigned(fields->out, (uint64_t)value);
  else
    xh_printf(fields->out, "%.12g", value);
}

/* Closes the object, or ends the CSV line. */
static inline void xh_end_fields(xh_fields *fields) {
  xh_put_char(fields->out, fields->is_csv ? '\n' : '}');
  fields->has_field = false;
}

XH_END_KIT
#endif
