#include "arguments.h"

#include <ctype.h>
#include <xhost/kit/values.h>

static xh_value_list *values_of(const argument_reader *reader) {
  return &reader->found->facts.values;
}

static bool keeps_value(const argument_reader *reader) {
  return reader->is_value && reader->wants_values;
}

void arguments_begin(argument_reader *reader) {
  members_facts(reader->found);
  reader->position = 0;
}

bool arguments_take_key(argument_reader *reader, xh_text key, bool is_nested) {
  const members *found = reader->found;
  if (!is_nested) {
    bool is_typed =
        reader->is_from_xhost && has(found, MEMBER_TYPES) && reader->position < found->types.count;
    reader->type = (char)(is_typed ? found->types.items[reader->position++] : 0);
    reader->is_value = is_typed || !reader->is_from_xhost;
    if (!reader->is_value)
      return members_keep(found, &reader->key, key);
  }
  if (keeps_value(reader) && (is_nested || !isupper((unsigned char)reader->type)))
    xh_value_list_name(values_of(reader), key);
  return true;
}

bool arguments_take_scalar(argument_reader *reader, scalar kind, xh_text text) {
  members *found = reader->found;
  xh_value_list *values = values_of(reader);
  if (!reader->is_value)
    return xh_slice_facts_take(&found->facts, reader->key.items, text) ||
           xh_feed_no_memory(found->names.feed);
  if (!reader->wants_values)
    return true;
  bool is_typed = reader->type && !values->depth;
  if (is_typed && !members_keep(found, &reader->text, text))
    return false;
  xh_value value;
  if (is_typed && xh_parse_value(&value, reader->type, NULL, reader->text.items) && !value.text)
    xh_value_list_add(values, value);
  else if (kind == SCALAR_STRING)
    xh_value_list_text(values, text);
  else if (kind == SCALAR_NUMBER)
    xh_value_list_number(values, text);
  else if (kind == SCALAR_FLAG)
    xh_value_list_add(values, (xh_value){.type = XH_VALUE_FLAG, .whole = XH_TEXT_IS(text, "true")});
  else
    xh_value_list_null(values);
  return true;
}

void arguments_open(argument_reader *reader, bool is_object) {
  if (keeps_value(reader))
    xh_value_list_open(values_of(reader), is_object);
}

void arguments_close(argument_reader *reader, bool is_object) {
  if (keeps_value(reader))
    xh_value_list_close(values_of(reader), is_object);
}

void arguments_deinit(argument_reader *reader) {
  free(reader->key.items);
  free(reader->text.items);
}
