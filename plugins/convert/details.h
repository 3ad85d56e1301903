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

/* What a viewer is to call an event. Other tracers than XRay give it a name as its payload. The
 * result may lie in `room`. */
typedef char event_name_room[256];
const char *event_name(const conversion *job, const xh_record *event, const xh_detail *detail,
                       event_name_room room);

/* Whether the bytes can be a C string of UTF-8. */
bool is_text(const uint8_t *bytes, size_t size);
bool is_utf8(const uint8_t *bytes, size_t size);
void put_hex(xh_output *out, const uint8_t *bytes, size_t size);

/* Each does nothing if `count` is 0. `what` is the part of the records' values that is lost. */
void warn_of_lost_events(const conversion *job, const char *format, uint64_t count);
void warn_of_lost_values(const conversion *job, const char *format, const char *what,
                         uint64_t count);

#endif
