#include "xray/yaml_record.h"

#include "base/limits.h"

#include <ctype.h>

enum { VERSION, LOG_TYPE, CONSTANT_TSC, NONSTOP_TSC, FREQUENCY };
static const char *const header_keys[] = {"version",         "type", "constant-tsc", "nonstop-tsc",
                                          "cycle-frequency", NULL};

static bool parse_header_member(yaml_events *events, uint32_t key, xray_header *header) {
  const char *what = header_keys[key];
  if (key == FREQUENCY)
    return yaml_events_unsigned(events, what, UINT64_MAX, &header->frequency);
  if (key == VERSION || key == LOG_TYPE) {
    uint64_t number;
    if (!yaml_events_unsigned(events, what, UINT16_MAX, &number))
      return false;
    *(key == VERSION ? &header->version : &header->type) = (uint16_t)number;
    return true;
  }
  bool is_set;
  if (!yaml_events_boolean(events, what, &is_set))
    return false;
  if (is_set)
    header->flags |= key == CONSTANT_TSC ? XRAY_CONSTANT_TSC : XRAY_NONSTOP_TSC;
  return true;
}

bool yaml_header_parse(yaml_events *events, xray_header *header) {
  *header = (xray_header){.version = 1};
  if (!yaml_events_expect(events, YAML_MAPPING_START_EVENT, "the header's keys, indented"))
    return false;
  for (uint32_t seen = 0, key; yaml_next_member(events, header_keys, &seen, &key);) {
    if (key == XH_NONE)
      return true;
    if (!parse_header_member(events, key, header))
      break;
  }
  return false;
}

static bool parse_arguments(yaml_events *events, yaml_record *record) {
  if (!yaml_events_expect(events, YAML_SEQUENCE_START_EVENT, "a list of numbers for args"))
    return false;
  while (yaml_events_next(events)) {
    if (events->event.type == YAML_SEQUENCE_END_EVENT)
      return true;
    uint64_t value;
    if (!yaml_events_unsigned(events, "an argument", UINT64_MAX, &value))
      break;
    if (record->arguments.count == MAX_DETAIL_BYTES / sizeof value)
      return fail(events->error, "a call has more than the limit of %zu arguments",
                  record->arguments.count);
    if (!XH_PUSH(record->arguments, value))
      return fail_memory(events->error);
  }
  return false;
}

// Decodes in place. False unless the text is base64, which may be wrapped.
static bool decode_base64(char *text, size_t *size) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  size_t decoded = 0;
  uint32_t bits = 0, bit_count = 0;
  bool is_padded = false;
  for (size_t at = 0; at < *size; at++) {
    is_padded |= text[at] == '=';
    if (text[at] == '=' || isspace((unsigned char)text[at]))
      continue;
    const char *digit = memchr(alphabet, text[at], sizeof alphabet - 1);
    if (!digit || is_padded)
      return false;
    bits = bits << 6 | (uint32_t)(digit - alphabet);
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      text[decoded++] = (char)(bits >> bit_count);
    }
  }
  *size = decoded;
  return bit_count != 6;
}

static bool parse_text(yaml_events *events, const char *what, size_t most, yaml_text *text) {
  if (events->event.type != YAML_SCALAR_EVENT)
    return fail(events->error, "%s must be text", what);
  text->count = events->event.data.scalar.length;
  if (!XH_RESERVE(*text, text->count + 1))
    return fail_memory(events->error);
  memcpy(text->items, yaml_events_text(events), text->count);
  const char *tag = (const char *)events->event.data.scalar.tag;
  if (tag && strcmp(tag, "tag:yaml.org,2002:binary") == 0 &&
      !decode_base64(text->items, &text->count))
    return fail(events->error, "%s is tagged !!binary, but is not base64", what);
  text->items[text->count] = '\0';
  return text->count <= most ||
         fail(events->error, "%s has more than the limit of %zu bytes", what, most);
}

enum { TYPE, FUNCTION_ID, FUNCTION, CPU, THREAD, PROCESS, KIND, TIME, DATA, ARGUMENTS };
static const char *const record_keys[] = {
    "type", "func-id", "function", "cpu", "thread", "process", "kind", "tsc", "data", "args", NULL};

static bool parse_record_member(yaml_events *events, uint32_t key, yaml_record *record) {
  static const char *const kinds[] = {"function-enter",
                                      "function-exit",
                                      "function-tail-exit",
                                      "function-enter-arg",
                                      "custom-event",
                                      "typed-event",
                                      NULL};
  const char *what = record_keys[key];
  switch (key) {
  case TYPE:
    return yaml_events_unsigned(events, what, UINT32_MAX, &record->type);
  case FUNCTION_ID:
    return yaml_events_signed(events, what, INT32_MIN, UINT32_MAX, &record->function_id);
  case FUNCTION:
    return parse_text(events, what, MAX_NAME_BYTES, &record->name);
  case CPU:
    return yaml_events_unsigned(events, what, UINT16_MAX, &record->cpu);
  case THREAD:
    return yaml_events_signed(events, what, INT64_MIN, INT64_MAX, &record->thread_id);
  case PROCESS:
    return yaml_events_signed(events, what, INT64_MIN, INT64_MAX, &record->process_id);
  case KIND:
    return yaml_events_choice(events, what, kinds, &record->kind);
  case TIME:
    return yaml_events_unsigned(events, what, UINT64_MAX, &record->time);
  case DATA:
    return parse_text(events, what, MAX_DETAIL_BYTES, &record->data);
  default:
    return parse_arguments(events, record);
  }
}

static bool has_member(yaml_events *events, uint32_t seen, uint32_t key) {
  return (seen & 1u << key) || fail(events->error, "a record has no '%s'", record_keys[key]);
}

bool yaml_record_parse(yaml_events *events, yaml_record *record) {
  *record = (yaml_record){.line = yaml_events_line(events),
                          .name = record->name,
                          .data = record->data,
                          .arguments = record->arguments};
  record->name.count = record->data.count = record->arguments.count = 0;
  if (!yaml_events_expect(events, YAML_MAPPING_START_EVENT, "a record with 'kind' and 'tsc'"))
    return false;
  for (uint32_t seen = 0, key; yaml_next_member(events, record_keys, &seen, &key);) {
    if (key == XH_NONE)
      return has_member(events, seen, KIND) && has_member(events, seen, TIME);
    if (!parse_record_member(events, key, record))
      break;
  }
  return false;
}

void yaml_record_deinit(yaml_record *record) {
  free(record->name.items);
  free(record->data.items);
  free(record->arguments.items);
}
