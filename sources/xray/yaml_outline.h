/* The documents and sections of a YAML trace, by which it is recognised. */
#ifndef XRAY_YAML_OUTLINE_H
#define XRAY_YAML_OUTLINE_H

#include "base/yaml_events.h"

#include <xhost/source.h>

enum { YAML_HEADER, YAML_RECORDS };
extern const char *const yaml_sections[];

/* Moves to the start of the next document that is not empty, or to the end. */
bool yaml_next_document(yaml_events *events);
/* Which section the text opens with, or XH_NONE. JSON quotes its keys. */
uint32_t yaml_first_section(const xh_probe *probe, bool *is_quoted);
int32_t yaml_probe(const xh_probe *probe);

#endif
