#ifndef KIT_JSON_SYNTAX_H
#define KIT_JSON_SYNTAX_H

#include <stdbool.h>

/* Whether the text is one JSON value on one line, and so safe to copy into JSON as it is. */
bool xh_is_json_line(const char *text);

#endif
