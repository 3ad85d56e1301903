/* The header and the records of a YAML trace. */
#ifndef XRAY_YAML_RECORD_H
#define XRAY_YAML_RECORD_H

#include "base/yaml_events.h"
#include "xray/header.h"

#include <xhost/kit/vector.h>

typedef XH_VECTOR(char) yaml_text; /* with a NUL that is not counted */

/* A zeroed one is ready to be parsed into, any number of times. */
typedef struct yaml_record {
  uint64_t line;
  uint64_t time;
  int64_t function_id;
  int64_t thread_id;
  int64_t process_id;
  uint64_t cpu;
  uint64_t type;
  uint32_t kind; /* XH_RECORD_* */
  yaml_text name;
  yaml_text data;
  XH_VECTOR(uint64_t) arguments;
} yaml_record;

/* Each reads the map that starts at the current event. */
bool yaml_header_parse(yaml_events *events, xray_header *header);
bool yaml_record_parse(yaml_events *events, yaml_record *record);

void yaml_record_deinit(yaml_record *record);

#endif
