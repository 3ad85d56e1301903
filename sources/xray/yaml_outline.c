#include "xray/yaml_outline.h"

#include <string.h>

const char *const yaml_sections[] = {"header", "records", NULL};

static int read_head(void *state, unsigned char *buffer, size_t size, size_t *size_read) {
  xh_probe *rest = state;
  *size_read = size < rest->head_size ? size : rest->head_size;
  memcpy(buffer, rest->head, *size_read);
  rest->head += *size_read;
  rest->head_size -= (uint32_t)*size_read;
  return true;
}

bool yaml_next_document(yaml_events *events) {
  while (yaml_events_next(events))
    if (events->event.type != YAML_SCALAR_EVENT || *yaml_events_text(events))
      return true;
  return false;
}

uint32_t yaml_first_section(const xh_probe *probe, bool *is_quoted) {
  failure error = {0};
  xh_probe rest = *probe;
  yaml_events events;
  uint32_t section = XH_NONE;
  if (yaml_events_init(&events, read_head, &rest, &error) && yaml_next_document(&events) &&
      events.event.type == YAML_MAPPING_START_EVENT && yaml_events_next(&events) &&
      yaml_events_choice(&events, "key", yaml_sections, &section))
    *is_quoted = events.event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
  else
    section = XH_NONE;
  yaml_events_deinit(&events);
  return section;
}

int32_t yaml_probe(const xh_probe *probe) {
  if (probe->head_size == 0)
    return XH_PROBE_NO;
  const char *head = (const char *)probe->head;
  bool is_quoted = false;
  bool has_section = yaml_first_section(probe, &is_quoted) != XH_NONE;
  if (has_section && (strcasestr(head, "cycle-frequency") || strcasestr(head, "func-id")))
    return XH_PROBE_SURE;
  bool is_likely = has_section ? !is_quoted : strstr(head, " cycle-frequency:") != NULL;
  return is_likely ? XH_PROBE_MAYBE : XH_PROBE_NO;
}
