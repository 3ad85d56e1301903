/* Reads YAML of a known shape, one libyaml event at a time. A function that fails sets `error`
 * without a place; the caller adds the file's name and yaml_events_line. */
#ifndef BASE_YAML_EVENTS_H
#define BASE_YAML_EVENTS_H

#include "base/failure.h"

#include <yaml.h>

/* It must not be moved between init and deinit. */
typedef struct yaml_events {
  yaml_parser_t parser;
  yaml_event_t event; /* the current one */
  failure *error;
  yaml_read_handler_t *read;
  void *source;
  bool has_margin; /* the indentation of the first line that counts, which all lines lose */
  size_t margin;
  size_t column; /* SIZE_MAX once past the line's indentation */
} yaml_events;

bool yaml_events_init(yaml_events *events, yaml_read_handler_t *read, void *source, failure *error);
/* Also safe on a zeroed one. */
void yaml_events_deinit(yaml_events *events);

/* Moves to the next event, passing over the start of the stream and the bounds of documents. */
bool yaml_events_next(yaml_events *events);
/* The line, from 1, of the current event or of the syntax error. XH_NO_PLACE for bytes that are no
 * text, since libyaml decodes ahead of the line that it is on. */
uint64_t yaml_events_line(const yaml_events *events);
/* Fails unless the current event has this type, saying that `what` was expected. */
bool yaml_events_expect(yaml_events *events, yaml_event_type_t type, const char *what);

/* The current scalar, valid until the next event; "" if the event is of another type. */
static inline const char *yaml_events_text(const yaml_events *events) {
  return events->event.type == YAML_SCALAR_EVENT ? (const char *)events->event.data.scalar.value
                                                 : "";
}

/* These convert the current scalar. `what` names it in an error. Numbers are decimal, hex after 0x,
 * or octal after 0. */
bool yaml_events_unsigned(yaml_events *events, const char *what, uint64_t most, uint64_t *number);
bool yaml_events_signed(yaml_events *events, const char *what, int64_t least, int64_t most,
                        int64_t *number);
bool yaml_events_boolean(yaml_events *events, const char *what, bool *value);
/* The index among `words`, which end with NULL. Letter case does not matter. */
bool yaml_events_choice(yaml_events *events, const char *what, const char *const *words,
                        uint32_t *index);

/* Moves on to the next value of a map. `key` is its index among `keys`, which end with NULL, or
 * XH_NONE at the end of the map. `seen` has a bit for each key so far, and none may repeat. */
bool yaml_next_member(yaml_events *events, const char *const *keys, uint32_t *seen, uint32_t *key);

#endif
