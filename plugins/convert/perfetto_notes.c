#include "perfetto_notes.h"

#include "details.h"

#include <stdio.h>
#include <xhost/formats/marks.h>
#include <xhost/formats/perfetto_marks.h>

static xh_output *fresh_spelling(event_notes *notes) {
  if (!notes->spelling.start)
    xh_buffer_init(&notes->spelling);
  xh_buffer_clear(&notes->spelling);
  return &notes->spelling.output;
}

// Gives `interned` the name's id, and also its text if the sequence has yet to be told of it.
static bool intern(event_notes *notes, xh_map *told, const char *name,
                   Perfetto__InternedText *interned) {
  put_as_utf8(fresh_spelling(notes), name);
  xh_text text = xh_buffer_text(&notes->spelling);
  uint32_t number = xh_strings_number(&notes->names, text.bytes, text.size);
  size_t told_before = told->count;
  if (notes->spelling.output.flags & XH_OUTPUT_BROKEN || number == XH_NONE ||
      xh_map_number(told, xh_pair_key(notes->sequence, number)) == XH_NONE)
    return false;
  *interned = (Perfetto__InternedText)PERFETTO__INTERNED_TEXT__INIT;
  SET(*interned, iid, (uint64_t)number + 1);
  if (told->count > told_before)
    interned->text = (char *)notes->names.texts.items[number].bytes;
  return true;
}

static void free_texts(event_notes *notes) {
  while (notes->texts.count)
    free(notes->texts.items[--notes->texts.count]);
}

bool notes_begin(event_notes *notes, uint32_t sequence, Perfetto__TrackEvent *event,
                 const char *name) {
  free_texts(notes);
  notes->sequence = sequence;
  notes->annotations.count = notes->new_keys.count = 0;
  notes->new_name.text = NULL;
  if (name && !intern(notes, &notes->told_names, name, &notes->new_name))
    return false;
  if (name)
    SET(*event, name_iid, notes->new_name.iid);
  return true;
}

// A copy that lasts as long as the event, or NULL.
static char *keep_text(event_notes *notes, const char *text) {
  put_as_utf8(fresh_spelling(notes), text ? text : "");
  if (notes->spelling.output.flags & XH_OUTPUT_BROKEN ||
      !XH_RESERVE(notes->texts, notes->texts.count + 1))
    return NULL;
  return notes->texts.items[notes->texts.count++] = strdup(xh_buffer_text(&notes->spelling).bytes);
}

static bool set_value(event_notes *notes, Perfetto__DebugAnnotation *note, const xh_value *value) {
  switch (value->type) {
  case XH_VALUE_UNSIGNED:
    SET(*note, uint_value, value->whole);
    return true;
  case XH_VALUE_SIGNED:
    SET(*note, int_value, (int64_t)value->whole);
    return true;
  case XH_VALUE_ADDRESS:
    SET(*note, pointer_value, value->whole);
    return true;
  case XH_VALUE_FLAG:
    SET(*note, bool_value, value->whole != 0);
    return true;
  case XH_VALUE_REAL:
    SET(*note, double_value, value->real);
    return true;
  case XH_VALUE_JSON:
    return (note->legacy_json_value = keep_text(notes, value->text));
  default:
    return (note->string_value = keep_text(notes, value->text));
  }
}

static bool annotate(event_notes *notes, const char *name, const xh_value *value) {
  Perfetto__DebugAnnotation note = PERFETTO__DEBUG_ANNOTATION__INIT;
  Perfetto__InternedText key;
  if (!intern(notes, &notes->told_keys, name, &key) || (key.text && !XH_PUSH(notes->new_keys, key)))
    return false;
  SET(note, name_iid, key.iid);
  return set_value(notes, &note, value) && XH_PUSH(notes->annotations, note);
}

static bool annotate_own(event_notes *notes, const char *key, xh_value value) {
  xh_label name;
  snprintf(name.text, sizeof name.text, XH_PERFETTO_OWN_PREFIX "%s", key);
  return annotate(notes, name.text, &value);
}

// A string cannot hold every byte, so those that are no text come in hex.
static bool add_payload(event_notes *notes, const xh_detail *detail) {
  bool is_string = is_text(detail->data, detail->data_size);
  xh_buffer spelled;
  xh_output *out = xh_buffer_init(&spelled);
  if (is_string)
    xh_put_bytes(out, detail->data, detail->data_size);
  else
    put_hex(out, detail->data, detail->data_size);
  xh_value value = {.type = XH_VALUE_TEXT, .text = xh_buffer_text(&spelled).bytes};
  bool is_added =
      !(out->flags & XH_OUTPUT_BROKEN) && annotate_own(notes, is_string ? "data" : "hex", value);
  xh_buffer_deinit(&spelled);
  return is_added;
}

static bool add_detail(event_notes *notes, const xh_record *record, const xh_detail *detail) {
  for (uint32_t i = 0; i < detail->values.count; i++) {
    xh_label room;
    const xh_value *value = XH_AT(xh_value, detail->values, i);
    if (!annotate(notes, xh_value_name(value, i, &room), value))
      return false;
  }
  if (record->kind == XH_RECORD_TYPED_EVENT &&
      !annotate_own(notes, "type", (xh_value){.whole = detail->event_type}))
    return false;
  // On a call, the payload only spells out the values.
  bool is_repeated = !is_event(record) && detail->values.count;
  return !detail->data_size || is_repeated || add_payload(notes, detail);
}

bool notes_add(event_notes *notes, const xh_record *record, const xh_detail *detail,
               uint32_t namesake) {
  if ((detail && !add_detail(notes, record, detail)) ||
      (namesake && !annotate_own(notes, "namesake", (xh_value){.whole = namesake})))
    return false;
  XH_EACH (xh_mark, mark, xh_record_marks()) {
    if (record->flags & mark->flag &&
        !annotate_own(notes, mark->word, (xh_value){.whole = 1, .type = XH_VALUE_FLAG}))
      return false;
  }
  return true;
}

// protobuf-c wants a repeated message as an array of pointers. `pointers` has room for them.
static void *point_at_each(pointer_list *pointers, xh_array messages) {
  size_t first = pointers->count;
  for (uint32_t i = 0; i < messages.count; i++)
    pointers->items[pointers->count++] = (void *)xh_item(messages, i);
  return messages.count ? pointers->items + first : NULL;
}

bool notes_put_packet(event_notes *notes, xh_output *out, Perfetto__TracePacket packet) {
  notes->pointers.count = 0;
  if (!XH_RESERVE(notes->pointers, notes->annotations.count + notes->new_keys.count + 1))
    return false;
  Perfetto__TrackEvent event = *packet.track_event;
  event.n_debug_annotations = notes->annotations.count;
  event.debug_annotations = point_at_each(&notes->pointers, XH_VIEW(notes->annotations));
  packet.track_event = &event;

  Perfetto__InternedData interned = PERFETTO__INTERNED_DATA__INIT;
  interned.n_debug_annotation_names = notes->new_keys.count;
  interned.debug_annotation_names = point_at_each(&notes->pointers, XH_VIEW(notes->new_keys));
  interned.n_event_names = notes->new_name.text != NULL;
  interned.event_names = point_at_each(&notes->pointers, xh_array_of(&notes->new_name, 1, 0));
  if (interned.n_debug_annotation_names || interned.n_event_names)
    packet.interned_data = &interned;
  put_packet(out, &packet);
  return true;
}

void notes_deinit(event_notes *notes) {
  free_texts(notes);
  free(notes->texts.items);
  free(notes->annotations.items);
  free(notes->new_keys.items);
  free(notes->pointers.items);
  xh_strings_deinit(&notes->names);
  xh_map_deinit(&notes->told_names);
  xh_map_deinit(&notes->told_keys);
  xh_buffer_deinit(&notes->spelling);
}
