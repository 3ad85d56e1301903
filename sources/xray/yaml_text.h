/* A scalar as bytes, which may be tagged !!binary. */
#ifndef XRAY_YAML_TEXT_H
#define XRAY_YAML_TEXT_H

#include "base/yaml_events.h"

#include <xhost/kit/vector.h>

typedef XH_VECTOR(char) yaml_text; /* with a NUL that is not counted */

/* Reads the current event, of at most `most` bytes. `what` names it in an error. */
bool yaml_text_parse(yaml_events *events, const char *what, size_t most, yaml_text *text);

#endif
