#include "arguments.h"

static bool fail_memory(const argument_log *log) {
  (void)xh_out_of_memory(log->host);
  return false;
}

// Keeps one byte more than is shown, which tells that the text goes on.
static bool note_text(argument_log *log, const char *text, observation *made) {
  size_t size = strlen(text);
  made->bits = xh_hash_bytes(text, size);
  made->text_at = log->texts.count;
  made->text_size = (uint16_t)xh_least(size, XH_TAIL_LONGEST_TEXT + 1);
  for (size_t i = 0; i < made->text_size; i++) {
    char *room = xh_spool_append(&log->texts);
    if (!room)
      return false;
    *room = text[i];
  }
  return true;
}

static bool note_value(argument_log *log, pending_values *pending, const xh_value *value) {
  xh_label room;
  const char *name = xh_value_name(value, pending->position++, &room);
  uint32_t argument = xh_strings_find(&log->names, name, strlen(name));
  if (argument == XH_NONE && log->names.texts.count == XH_TAIL_MOST_ARGUMENTS) {
    log->has_more_names = true;
    return true;
  }
  if (argument == XH_NONE &&
      (argument = xh_strings_number(&log->names, name, strlen(name))) == XH_NONE)
    return fail_memory(log);
  // An exit may repeat a name, but a call must count once.
  if (pending->seen >> argument & 1)
    return true;
  pending->seen |= (uint64_t)1 << argument;
  observation made = {.bits = value->whole, .argument = argument, .type = (uint16_t)value->type};
  if (value->type == XH_VALUE_REAL)
    memcpy(&made.bits, &value->real, sizeof made.bits);
  if (value->type >= XH_VALUE_TEXT && !note_text(log, xh_value_text(value, &room), &made))
    return false;
  return XH_PUSH(pending->kept, made) || fail_memory(log);
}

bool xh_tail_note_values(argument_log *log, pending_values *pending, xh_array values) {
  XH_EACH (xh_value, value, values) {
    if (!note_value(log, pending, value))
      return false;
  }
  return true;
}

bool xh_tail_keep_values(argument_log *log, const pending_values *pending, uint64_t duration) {
  for (size_t i = 0; i < pending->kept.count; i++) {
    observation *room = xh_spool_append(&log->observations);
    if (!room)
      return false;
    *room = pending->kept.items[i];
    room->duration = duration;
  }
  return true;
}

bool xh_tail_value_of(argument_log *log, const observation *seen, xh_value *value) {
  *value = (xh_value){.type = seen->type};
  if (seen->type < XH_VALUE_TEXT) {
    memcpy(seen->type == XH_VALUE_REAL ? (void *)&value->real : (void *)&value->whole, &seen->bits,
           sizeof seen->bits);
    return true;
  }
  char text[XH_TAIL_LONGEST_TEXT + sizeof "..."] = "";
  for (size_t i = 0; i < seen->text_size; i++) {
    const char *byte = xh_spool_at(&log->texts, seen->text_at + i);
    if (!byte)
      return false;
    text[i] = *byte;
  }
  if (seen->text_size > XH_TAIL_LONGEST_TEXT) {
    memcpy(text + XH_TAIL_LONGEST_TEXT, "...", sizeof "...");
    value->type = XH_VALUE_TEXT; // cut JSON is no JSON
  }
  value->text = xh_strings_keep(&log->read_texts, text);
  return value->text || fail_memory(log);
}

void xh_tail_arguments_deinit(argument_log *log) {
  xh_strings_deinit(&log->names);
  xh_strings_deinit(&log->read_texts);
  xh_spool_deinit(&log->observations);
  xh_spool_deinit(&log->texts);
}
