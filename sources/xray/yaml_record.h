/* The header and the records of a YAML trace. */
#ifndef XRAY_YAML_RECORD_H
#define XRAY_YAML_RECORD_H

#include "base/arena.h"
#include "xray/header.h"
#include "xray/yaml_text.h"

typedef struct yaml_header {
  xray_header xray;
  uint32_t missing_traits; /* XH_FORMAT_* that a log has, but the trace it was made from had not */
} yaml_header;

/* A zeroed one is ready to be parsed into, any number of times. */
typedef struct yaml_record {
  uint64_t line;
  uint64_t time;
  int64_t function_id;
  int64_t thread_id;
  int64_t process_id;
  uint64_t cpu;
  uint64_t type;
  uint32_t kind;           /* XH_RECORD_* */
  uint8_t flags;           /* XH_CALL_* */
  const char *thread_name; /* this and the next are NULL if not given */
  const char *process_name;
  yaml_text name;
  yaml_text data;
  XH_VECTOR(uint64_t) arguments;
  XH_VECTOR(xh_value) values;
  yaml_text scratch;
  arena texts; /* of the values, the thread and the process */
} yaml_record;

/* Each reads the map that starts at the current event. */
bool yaml_header_parse(yaml_events *events, yaml_header *header);
bool yaml_record_parse(yaml_events *events, yaml_record *record);

void yaml_record_deinit(yaml_record *record);

#endif
