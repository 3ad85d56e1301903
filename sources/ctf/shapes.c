#include "shapes.h"

#include <stdio.h>
#include <string.h>

static meaning meaning_of(const char *name) {
  static const struct {
    const char *name;
    meaning means;
  } known[] = {{"lttng_ust_cyg_profile:func_entry", MEANS_ENTRY},
               {"lttng_ust_cyg_profile:func_exit", MEANS_EXIT},
               {"lttng_ust_cyg_profile_fast:func_entry", MEANS_ENTRY},
               {"lttng_ust_cyg_profile_fast:func_exit", MEANS_EXIT},
               {"lttng_ust_statedump:bin_info", MEANS_LOAD},
               {"lttng_ust_statedump:build_id", MEANS_BUILD_ID},
               {"lttng_ust_statedump:procname", MEANS_PROCESS_NAME},
               {"lttng_ust_lib:load", MEANS_LOAD},
               {"lttng_ust_lib:build_id", MEANS_BUILD_ID},
               {"lttng_ust_lib:unload", MEANS_UNLOAD},
               {"lttng_ust_dl:dlopen", MEANS_LOAD},
               {"lttng_ust_dl:build_id", MEANS_BUILD_ID}};
  for (size_t i = 0; name && i < sizeof known / sizeof *known; i++)
    if (strcmp(name, known[i].name) == 0)
      return known[i].means;
  return MEANS_NOTHING;
}

static bool is_of_type(const bt_field_class *class, bt_field_class_type type) {
  return bt_field_class_type_is(bt_field_class_get_type(class), type);
}

static field_place place_of(const bt_field *structure, const char *name, bt_field_class_type type) {
  const bt_field_class *class = structure ? bt_field_borrow_class_const(structure) : NULL;
  for (uint32_t i = 0; class && i < bt_field_class_structure_get_member_count(class); i++) {
    const bt_field_class_structure_member *member =
        bt_field_class_structure_borrow_member_by_index_const(class, i);
    const bt_field_class *member_class =
        bt_field_class_structure_member_borrow_field_class_const(member);
    if (strcmp(bt_field_class_structure_member_get_name(member), name) == 0)
      return (field_place){i, is_of_type(member_class, type),
                           is_of_type(member_class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)};
  }
  return (field_place){0};
}

static field_place integer_place(const bt_field *structure, const char *name) {
  return place_of(structure, name, BT_FIELD_CLASS_TYPE_INTEGER);
}

event_shape shape_of(const bt_event *event) {
  const bt_stream *stream = bt_event_borrow_stream_const(event);
  const bt_stream_class *class = bt_stream_borrow_class_const(stream);
  const bt_field *context = bt_event_borrow_common_context_field_const(event);
  const bt_value *process_id = bt_trace_borrow_environment_entry_value_by_name_const(
      bt_stream_borrow_trace_const(stream), "vpid");
  event_shape shape = {
      .means = meaning_of(bt_event_class_get_name(bt_event_borrow_class_const(event))),
      .has_clock = bt_stream_class_borrow_default_clock_class_const(class),
      .process_id = integer_place(context, "vpid"),
      .thread_id = integer_place(context, "vtid"),
      .thread_name = place_of(context, "procname", BT_FIELD_CLASS_TYPE_STRING),
      .address = integer_place(bt_event_borrow_payload_field_const(event), "addr")};
  if (!shape.thread_id.exists)
    shape.thread_id = integer_place(context, "pthread_id");
  if (process_id && bt_value_is_signed_integer(process_id))
    shape.trace_process_id = bt_value_integer_signed_get(process_id);
  if (bt_stream_class_supports_packets(class))
    shape.cpu = integer_place(
        bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event)), "cpu_id");
  return shape;
}

uint64_t integer_named(const bt_field *structure, const char *name, uint64_t otherwise) {
  field_place place = integer_place(structure, name);
  return place.exists ? integer_at(structure, place) : otherwise;
}

static const bt_field *field_named(const bt_field *structure, const char *name,
                                   bt_field_class_type type) {
  field_place place = place_of(structure, name, type);
  return place.exists
             ? bt_field_structure_borrow_member_field_by_index_const(structure, place.index)
             : NULL;
}

// The library has no buffer for a string that was never anything but empty.
const char *string_of(const bt_field *field) {
  return bt_field_string_get_length(field) ? bt_field_string_get_value(field) : "";
}

const char *string_named(const bt_field *structure, const char *name) {
  const bt_field *field = field_named(structure, name, BT_FIELD_CLASS_TYPE_STRING);
  return field ? string_of(field) : NULL;
}

void hex_named(const bt_field *structure, const char *name, char *hex, size_t capacity) {
  const bt_field *array = field_named(structure, name, BT_FIELD_CLASS_TYPE_ARRAY);
  *hex = '\0';
  if (!array || bt_field_array_get_length(array) >= capacity / 2 ||
      !is_of_type(
          bt_field_class_array_borrow_element_field_class_const(bt_field_borrow_class_const(array)),
          BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
    return;
  for (size_t i = 0; i < bt_field_array_get_length(array); i++)
    snprintf(hex + 2 * i, 3, "%02x",
             (uint8_t)bt_field_integer_unsigned_get_value(
                 bt_field_array_borrow_element_field_by_index_const(array, i)));
}
