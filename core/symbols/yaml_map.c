// The instrumentation map that `extract` writes: a list with one mapping for each sled.
#include "base/yaml_events.h"
#include "symbols/xray_map.h"

#include <inttypes.h>

enum { ID, ADDRESS, FUNCTION, KIND, ALWAYS_INSTRUMENT, FUNCTION_NAME, VERSION };

static const char *const keys[] = {
    "id", "address", "function", "kind", "always-instrument", "function-name", "version", NULL,
};

static int read_text(void *source, unsigned char *buffer, size_t size, size_t *size_read) {
  const char **text = source;
  *size_read = strnlen(*text, size);
  memcpy(buffer, *text, *size_read);
  *text += *size_read;
  return 1;
}

// Without a symbol, `extract -s` writes the address as "@(41caa0)".
static bool read_name(yaml_events *events, xray_map *map, xray_sled *sled) {
  const char *name = yaml_events_text(events);
  if (!*name || strncmp(name, "@(", 2) == 0)
    return true;
  return (sled->name = xh_strings_keep(&map->names, name)) || fail_memory(events->error);
}

static bool read_value(yaml_events *events, uint32_t key, xray_map *map, xray_sled *sled) {
  int64_t number = 0;
  uint32_t kind = 0;
  bool is_read;
  switch (key) {
  case ID:
    is_read = yaml_events_signed(events, keys[key], INT32_MIN, INT32_MAX, &number);
    sled->id = (int32_t)number;
    return is_read;
  case ADDRESS:
    return yaml_events_unsigned(events, keys[key], UINT64_MAX, &sled->address);
  case FUNCTION:
    return yaml_events_unsigned(events, keys[key], UINT64_MAX, &sled->function);
  case KIND:
    is_read = yaml_events_choice(events, keys[key], xray_sled_kinds, &kind);
    sled->kind = (uint8_t)kind;
    return is_read;
  case ALWAYS_INSTRUMENT:
    return yaml_events_boolean(events, keys[key], &sled->is_always_instrumented);
  case FUNCTION_NAME:
    return read_name(events, map, sled);
  default:
    is_read = yaml_events_signed(events, keys[key], 0, UINT8_MAX, &number);
    sled->version = (uint8_t)number;
    return is_read;
  }
}

static bool read_sled(yaml_events *events, xray_map *map) {
  xray_sled sled = {0};
  if (!yaml_events_expect(events, YAML_MAPPING_START_EVENT, "a sled, as in { id: 1, ... }"))
    return false;
  uint32_t seen = 0;
  for (uint32_t key; yaml_next_member(events, keys, &seen, &key) && key != XH_NONE;)
    if (!yaml_events_expect(events, YAML_SCALAR_EVENT, "a single value") ||
        !read_value(events, key, map, &sled))
      return false;
  for (uint32_t key = ID; key <= KIND; key++)
    if (!(seen & 1u << key))
      return fail(events->error, "the sled has no '%s'", keys[key]);
  return !events->error->has_failed && (xray_map_add(map, &sled) || fail_memory(events->error));
}

static bool read_sleds(yaml_events *events, xray_map *map) {
  if (!yaml_events_next(events) ||
      !yaml_events_expect(events, YAML_SEQUENCE_START_EVENT,
                          "a list of sleds, as `xhost extract` writes it"))
    return false;
  while (yaml_events_next(events) && events->event.type != YAML_SEQUENCE_END_EVENT)
    if (!read_sled(events, map))
      return false;
  return !events->error->has_failed && yaml_events_next(events) &&
         yaml_events_expect(events, YAML_STREAM_END_EVENT, "nothing after the one map");
}

bool xray_map_read_yaml(xray_map *map, const char *text, failure *error) {
  yaml_events events;
  if (!yaml_events_init(&events, read_text, &text, error))
    return false;
  bool is_read = read_sleds(&events, map);
  if (!is_read && yaml_events_line(&events) != XH_NO_PLACE)
    (void)fail_within(error, "line %" PRIu64, yaml_events_line(&events));
  yaml_events_deinit(&events);
  return is_read;
}
