#include "annotations.h"

#include <xhost/formats/json.h>
#include <xhost/formats/perfetto_marks.h>
#include <xhost/kit/values.h>

enum { NESTED_DICTIONARY = 1, NESTED_ARRAY = 2, DEEPEST_VALUE = 64 };

typedef Perfetto__DebugAnnotation annotation;

static const char *interned(const annotation_reader *reader, text_kind kind, uint64_t id) {
  const char *text = sequence_text(reader->sequence, kind, id);
  if (!text)
    note_unknown_text(reader->feed, reader->place);
  return text ? text : "";
}

static const char *name_of(const annotation_reader *reader, const annotation *note) {
  return note->name           ? note->name
         : note->has_name_iid ? interned(reader, TEXT_KEY, note->name_iid)
                              : "";
}

// False if it holds something else.
static bool find_scalar(const annotation_reader *reader, const annotation *note, xh_value *value) {
  if (note->has_bool_value)
    *value = (xh_value){.type = XH_VALUE_FLAG, .whole = note->bool_value != 0};
  else if (note->has_uint_value)
    *value = (xh_value){.type = XH_VALUE_UNSIGNED, .whole = note->uint_value};
  else if (note->has_int_value)
    *value = (xh_value){.type = XH_VALUE_SIGNED, .whole = (uint64_t)note->int_value};
  else if (note->has_pointer_value)
    *value = (xh_value){.type = XH_VALUE_ADDRESS, .whole = note->pointer_value};
  else if (note->has_double_value)
    *value = (xh_value){.type = XH_VALUE_REAL, .real = note->double_value};
  else if (note->string_value)
    *value = (xh_value){.type = XH_VALUE_TEXT, .text = note->string_value};
  else if (note->has_string_value_iid)
    *value = (xh_value){.type = XH_VALUE_TEXT,
                        .text = interned(reader, TEXT_VALUE, note->string_value_iid)};
  else
    return false;
  return true;
}

// NULL after reporting why.
static const void *unpack(const annotation_reader *reader, const ProtobufCMessageDescriptor *type,
                          ProtobufCBinaryData bytes) {
  const void *message = reader->facts->values.depth > DEEPEST_VALUE
                            ? NULL
                            : xh_pool_unpack(reader->pool, type, bytes_of(bytes));
  if (!message)
    (void)xh_feed_fail(reader->feed, reader->place,
                       "a debug annotation is damaged or too large, or nests over %d deep",
                       DEEPEST_VALUE);
  return message;
}

// NOLINTNEXTLINE(misc-no-recursion): `unpack` limits the depth.
static bool add_nested(const annotation_reader *reader, ProtobufCBinaryData bytes) {
  xh_value_list *values = &reader->facts->values;
  const Perfetto__NestedValue *nested = unpack(reader, &perfetto__nested_value__descriptor, bytes);
  if (!nested)
    return false;
  bool is_object = nested->nested_type == NESTED_DICTIONARY;
  if (is_object || nested->nested_type == NESTED_ARRAY) {
    xh_value_list_open(values, is_object);
    for (size_t i = 0; i < (is_object ? nested->n_dict_values : nested->n_array_values); i++) {
      if (is_object)
        xh_value_list_name(values, text_of(i < nested->n_dict_keys ? nested->dict_keys[i] : ""));
      if (!add_nested(reader, is_object ? nested->dict_values[i] : nested->array_values[i]))
        return false;
    }
    xh_value_list_close(values, is_object);
  } else if (nested->string_value) {
    xh_value_list_text(values, text_of(nested->string_value));
  } else if (nested->has_double_value) {
    xh_value_list_add(values, (xh_value){.type = XH_VALUE_REAL, .real = nested->double_value});
  } else if (nested->has_bool_value) {
    xh_value_list_add(values, (xh_value){.type = XH_VALUE_FLAG, .whole = nested->bool_value != 0});
  } else if (nested->has_int_value) {
    xh_value_list_add(values,
                      (xh_value){.type = XH_VALUE_SIGNED, .whole = (uint64_t)nested->int_value});
  } else {
    xh_value_list_null(values);
  }
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): likewise.
static bool add_value(const annotation_reader *reader, const annotation *note) {
  xh_value_list *values = &reader->facts->values;
  xh_value value;
  bool is_object = note->n_dict_entries;
  if (note->legacy_json_value)
    return xh_value_list_json(values, reader->feed, text_of(note->legacy_json_value));
  if (note->has_nested_value)
    return add_nested(reader, note->nested_value);
  if (is_object || note->n_array_values) {
    xh_value_list_open(values, is_object);
    for (size_t i = 0; i < (is_object ? note->n_dict_entries : note->n_array_values); i++) {
      const annotation *inner = unpack(reader, &perfetto__debug_annotation__descriptor,
                                       is_object ? note->dict_entries[i] : note->array_values[i]);
      if (inner && is_object)
        xh_value_list_name(values, text_of(name_of(reader, inner)));
      if (!inner || !add_value(reader, inner))
        return false;
    }
    xh_value_list_close(values, is_object);
  } else if (!find_scalar(reader, note, &value)) {
    xh_value_list_null(values);
  } else if (value.text) {
    xh_value_list_text(values, text_of(value.text));
  } else {
    xh_value_list_add(values, value);
  }
  return true;
}

static bool take_own(const annotation_reader *reader, const annotation *note, const char *key) {
  xh_value value;
  xh_label room;
  return !find_scalar(reader, note, &value) ||
         xh_slice_facts_take(reader->facts, key, text_of(xh_value_text(&value, &room))) ||
         xh_feed_no_memory(reader->feed);
}

bool annotations_read(const annotation_reader *reader, const Perfetto__TrackEvent *event) {
  bool wants_values = reader->feed->wanted & XH_FEED_VALUES;
  size_t prefix = strlen(XH_PERFETTO_OWN_PREFIX);
  for (size_t i = 0; (wants_values || reader->is_from_xhost) && i < event->n_debug_annotations;
       i++) {
    const annotation *note = event->debug_annotations[i];
    const char *name = name_of(reader, note);
    xh_label position;
    if (reader->is_from_xhost && strncmp(name, XH_PERFETTO_OWN_PREFIX, prefix) == 0) {
      if (!take_own(reader, note, name + prefix))
        return false;
    } else if (wants_values) {
      if (strcmp(name, xh_value_name(&(xh_value){0}, i, &position)) != 0)
        xh_value_list_name(&reader->facts->values, text_of(name));
      if (!add_value(reader, note))
        return false;
    }
  }
  return true;
}
