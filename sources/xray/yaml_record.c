#include "xray/yaml_record.h"

#include "base/limits.h"

#include <xhost/kit/values.h>

enum { VERSION, LOG_TYPE, CONSTANT_TSC, NONSTOP_TSC, FREQUENCY, FROM_XRAY, HAS_CPUS };
static const char *const header_keys[] = {
    "version",         "type",      "constant-tsc", "nonstop-tsc",
    "cycle-frequency", "from-xray", "has-cpus",     NULL};

static bool parse_header_member(yaml_events *events, uint32_t key, yaml_header *header) {
  const char *what = header_keys[key];
  if (key == FREQUENCY)
    return yaml_events_unsigned(events, what, UINT64_MAX, &header->xray.frequency);
  if (key == VERSION || key == LOG_TYPE) {
    uint64_t number;
    if (!yaml_events_unsigned(events, what, UINT16_MAX, &number))
      return false;
    *(key == VERSION ? &header->xray.version : &header->xray.type) = (uint16_t)number;
    return true;
  }
  bool is_set;
  if (!yaml_events_boolean(events, what, &is_set))
    return false;
  if (key == FROM_XRAY || key == HAS_CPUS)
    header->missing_traits |= is_set ? 0 : key == FROM_XRAY ? XH_FORMAT_XRAY : XH_FORMAT_CPUS;
  else if (is_set)
    header->xray.flags |= key == CONSTANT_TSC ? XRAY_CONSTANT_TSC : XRAY_NONSTOP_TSC;
  return true;
}

bool yaml_header_parse(yaml_events *events, yaml_header *header) {
  *header = (yaml_header){.xray.version = 1};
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

static bool keep_text(yaml_events *events, const char *what, size_t most, yaml_record *record,
                      const char **kept) {
  return yaml_text_parse(events, what, most, &record->scratch) &&
         ((*kept = arena_copy(&record->texts, record->scratch.items, record->scratch.count + 1)) ||
          fail_memory(events->error));
}

static bool add_value(yaml_events *events, yaml_record *record, xh_value given) {
  if (given.type == XH_NONE || !given.text)
    return fail(events->error, "a value needs both 'type' and 'value'");
  xh_value value;
  if (!xh_parse_value(&value, xh_value_letter(&given), given.name, given.text))
    return fail(events->error, "'%.80s' is no value of the type %s", given.text,
                xh_value_types()[given.type]);
  return XH_PUSH(record->values, value) || fail_memory(events->error);
}

static bool parse_value(yaml_events *events, yaml_record *record) {
  enum { VALUE_NAME, VALUE_TYPE, VALUE_TEXT };
  static const char *const keys[] = {"name", "type", "value", NULL};
  xh_value given = {.type = XH_NONE};
  if (!yaml_events_expect(events, YAML_MAPPING_START_EVENT, "a map with 'type' and 'value'"))
    return false;
  for (uint32_t seen = 0, key; yaml_next_member(events, keys, &seen, &key);) {
    if (key == XH_NONE)
      return add_value(events, record, given);
    if (key == VALUE_TYPE ? !yaml_events_choice(events, "type", xh_value_types(), &given.type)
                          : !keep_text(events, keys[key], MAX_DETAIL_BYTES, record,
                                       key == VALUE_NAME ? &given.name : &given.text))
      break;
  }
  return false;
}

static bool parse_values(yaml_events *events, yaml_record *record) {
  if (!yaml_events_expect(events, YAML_SEQUENCE_START_EVENT, "a list for values"))
    return false;
  while (yaml_events_next(events)) {
    if (events->event.type == YAML_SEQUENCE_END_EVENT)
      return true;
    if (!parse_value(events, record))
      break;
  }
  return false;
}

static bool parse_mark(yaml_events *events, const char *what, uint8_t flag, yaml_record *record) {
  bool is_set;
  if (!yaml_events_boolean(events, what, &is_set))
    return false;
  record->flags |= is_set ? flag : 0;
  return true;
}

// Those from VALUES on are xhost's additions to llvm-xray's layout.
enum { TYPE, FUNCTION_ID, FUNCTION, CPU, THREAD, PROCESS, KIND, TIME, DATA, ARGUMENTS };
enum { VALUES = ARGUMENTS + 1, UNWOUND, OPEN, CLIPPED, THREAD_NAME, PROCESS_NAME };
static const char *const record_keys[] = {
    "type", "func-id", "function", "cpu",  "thread",  "process",     "kind",         "tsc", "data",
    "args", "values",  "unwound",  "open", "clipped", "thread-name", "process-name", NULL};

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
    return yaml_text_parse(events, what, MAX_NAME_BYTES, &record->name);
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
    return yaml_text_parse(events, what, MAX_DETAIL_BYTES, &record->data);
  case ARGUMENTS:
    return parse_arguments(events, record);
  case VALUES:
    return parse_values(events, record);
  case UNWOUND:
    return parse_mark(events, what, XH_CALL_UNWOUND, record);
  case OPEN:
    return parse_mark(events, what, XH_CALL_OPEN, record);
  case CLIPPED:
    return parse_mark(events, what, XH_CALL_CLIPPED, record);
  default:
    return keep_text(events, what, MAX_NAME_BYTES, record,
                     key == THREAD_NAME ? &record->thread_name : &record->process_name);
  }
}

static bool has_member(yaml_events *events, uint32_t seen, uint32_t key) {
  return (seen & 1u << key) || fail(events->error, "a record has no '%s'", record_keys[key]);
}

bool yaml_record_parse(yaml_events *events, yaml_record *record) {
  *record = (yaml_record){.line = yaml_events_line(events),
                          .name = record->name,
                          .data = record->data,
                          .arguments = record->arguments,
                          .values = record->values,
                          .scratch = record->scratch,
                          .texts = record->texts};
  record->name.count = record->data.count = record->arguments.count = record->values.count = 0;
  arena_clear(&record->texts);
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
  free(record->values.items);
  free(record->scratch.items);
  arena_deinit(&record->texts);
}
