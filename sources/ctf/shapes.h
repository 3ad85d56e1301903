/* What the events of one class mean, and where their fields are. Finding a field by its name takes
 * as long as decoding the event, so that is done once for the class. */
#ifndef CTF_SHAPES_H
#define CTF_SHAPES_H

#include <babeltrace2/babeltrace.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum meaning {
  MEANS_NOTHING,
  MEANS_ENTRY,
  MEANS_EXIT,
  MEANS_LOAD,
  MEANS_BUILD_ID,
  MEANS_UNLOAD,
  MEANS_PROCESS_NAME
} meaning;

typedef struct field_place {
  uint32_t index;
  bool exists;
  bool is_signed;
} field_place;

typedef struct event_shape {
  meaning means;
  bool has_clock;
  int64_t trace_process_id; // if the whole trace is of one process, else 0
  // In the context:
  field_place process_id;
  field_place thread_id;
  field_place thread_name;
  // In the payload:
  field_place address;
  // In the packet's context:
  field_place cpu;
} event_shape;

event_shape shape_of(const bt_event *event);

static inline uint64_t integer_at(const bt_field *structure, field_place place) {
  const bt_field *field =
      bt_field_structure_borrow_member_field_by_index_const(structure, place.index);
  return place.is_signed ? (uint64_t)bt_field_integer_signed_get_value(field)
                         : bt_field_integer_unsigned_get_value(field);
}

/* For rare events. `structure` may be NULL, and a member may be missing or of another type. */
uint64_t integer_named(const bt_field *structure, const char *name, uint64_t otherwise);
/* NULL if there is none. */
const char *string_named(const bt_field *structure, const char *name);
/* An array of bytes in hex; empty if there is none or it does not fit. */
void hex_named(const bt_field *structure, const char *name, char *hex, size_t capacity);
const char *string_of(const bt_field *field);

#endif
