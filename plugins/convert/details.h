/* What the writers share about a record's values and payload. */
#ifndef CONVERT_DETAILS_H
#define CONVERT_DETAILS_H

#include "convert.h"

/* The values, unless `arguments` says all that they do. `detail` may be NULL. */
static inline xh_array typed_values(const xh_detail *detail) {
  bool is_typed = detail && (detail->values.count != detail->arguments.count ||
                             !xh_are_plain_arguments(detail->values));
  return is_typed ? detail->values : (xh_array){0};
}

static inline const char *event_name(const xh_record *event) {
  return event->kind == XH_RECORD_TYPED_EVENT ? "typed event" : "custom event";
}

bool is_utf8(const uint8_t *bytes, size_t size);
void put_hex(xh_output *out, const uint8_t *bytes, size_t size);

/* Each does nothing if `count` is 0. `what` is the part of the records' values that is lost. */
void warn_of_lost_events(const conversion *job, const char *format, uint64_t count);
void warn_of_lost_values(const conversion *job, const char *format, const char *what,
                         uint64_t count);

#endif
