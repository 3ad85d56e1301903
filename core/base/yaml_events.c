#include "base/yaml_events.h"

#include "base/limits.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>
#include <xhost/source.h>

// Text pasted from a page is often indented as a whole, but YAML knows "---" only at the margin.
static size_t remove_margin(yaml_events *events, unsigned char *text, size_t size) {
  size_t kept = 0;
  for (size_t at = 0; at < size; at++) {
    unsigned char byte = text[at];
    if (byte == '\n') {
      events->column = 0;
    } else if (byte == ' ' && events->column != SIZE_MAX) {
      if (events->column++ < events->margin || !events->has_margin)
        continue;
    } else if (events->has_margin || byte < 0x80) { // a byte order mark takes no column
      if (!events->has_margin && events->column != SIZE_MAX && byte != '#' && byte != '\r') {
        events->margin = events->column;
        events->has_margin = true;
      }
      events->column = SIZE_MAX;
    }
    text[kept++] = byte;
  }
  return kept;
}

static int read_text(void *state, unsigned char *buffer, size_t size, size_t *size_read) {
  yaml_events *events = state;
  // libyaml compares each such directive with all before it, and gives no event meanwhile.
  if (events->parser.tag_directives.top - events->parser.tag_directives.start > MAX_YAML_TAGS)
    return fail(events->error, "over %d %%TAG directives", MAX_YAML_TAGS);
  size_t got;
  do {
    if (!events->read(events->source, buffer, size, &got))
      return false;
    *size_read = events->has_margin && !events->margin ? got : remove_margin(events, buffer, got);
  } while (got && !*size_read);
  return true;
}

bool yaml_events_init(yaml_events *events, yaml_read_handler_t *read, void *source,
                      failure *error) {
  *events = (yaml_events){.error = error, .read = read, .source = source};
  if (!yaml_parser_initialize(&events->parser))
    return fail_memory(error);
  yaml_parser_set_input(&events->parser, read_text, events);
  return true;
}

void yaml_events_deinit(yaml_events *events) {
  yaml_event_delete(&events->event);
  yaml_parser_delete(&events->parser);
}

static bool fail_to_parse(yaml_events *events) {
  const yaml_parser_t *parser = &events->parser;
  if (parser->error == YAML_MEMORY_ERROR)
    return fail_memory(events->error);
  if (parser->error == YAML_READER_ERROR)
    return fail(events->error, "invalid YAML: %s (byte %zu)", parser->problem,
                parser->problem_offset);
  return fail(events->error, "invalid YAML: %s", parser->problem);
}

bool yaml_events_next(yaml_events *events) {
  yaml_event_type_t type;
  do {
    yaml_event_delete(&events->event);
    if (!yaml_parser_parse(&events->parser, &events->event))
      return fail_to_parse(events);
    type = events->event.type;
  } while (type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT ||
           type == YAML_DOCUMENT_END_EVENT);
  return true;
}

uint64_t yaml_events_line(const yaml_events *events) {
  switch (events->parser.error) {
  case YAML_NO_ERROR:
    return events->event.start_mark.line + 1;
  case YAML_SCANNER_ERROR:
  case YAML_PARSER_ERROR:
    return events->parser.problem_mark.line + 1;
  case YAML_READER_ERROR:
    return XH_NO_PLACE;
  default:
    return events->parser.mark.line + 1;
  }
}

bool yaml_events_expect(yaml_events *events, yaml_event_type_t type, const char *what) {
  return events->event.type == type || fail(events->error, "expected %s", what);
}

static bool parse_digits(const char *text, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 0);
  return isdigit((unsigned char)*text) && !*end && errno == 0;
}

bool yaml_events_unsigned(yaml_events *events, const char *what, uint64_t most, uint64_t *number) {
  const char *text = yaml_events_text(events);
  return (parse_digits(text, number) && *number <= most) ||
         fail(events->error, "%s must be a number from 0 to %" PRIu64 ", not '%.80s'", what, most,
              text);
}

bool yaml_events_signed(yaml_events *events, const char *what, int64_t least, int64_t most,
                        int64_t *number) {
  const char *text = yaml_events_text(events);
  bool is_negative = *text == '-';
  uint64_t magnitude;
  if (parse_digits(text + is_negative, &magnitude) && magnitude <= INT64_MAX) {
    *number = is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
    if (*number >= least && *number <= most)
      return true;
  }
  return fail(events->error, "%s must be a number from %" PRId64 " to %" PRId64 ", not '%.80s'",
              what, least, most, text);
}

static bool find_word(const char *text, const char *const *words, uint32_t *index) {
  for (*index = 0; words[*index]; ++*index)
    if (strcasecmp(text, words[*index]) == 0)
      return true;
  return false;
}

bool yaml_events_boolean(yaml_events *events, const char *what, bool *value) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "n", "y", NULL};
  const char *text = yaml_events_text(events);
  uint32_t index;
  if (!find_word(text, words, &index))
    return fail(events->error, "%s must be true or false, not '%.80s'", what, text);
  *value = index % 2;
  return true;
}

bool yaml_events_choice(yaml_events *events, const char *what, const char *const *words,
                        uint32_t *index) {
  const char *text = yaml_events_text(events);
  return yaml_events_expect(events, YAML_SCALAR_EVENT, "a word") &&
         (find_word(text, words, index) || fail(events->error, "unknown %s '%.80s'", what, text));
}

bool yaml_next_member(yaml_events *events, const char *const *keys, uint32_t *seen, uint32_t *key) {
  *key = XH_NONE;
  if (!yaml_events_next(events))
    return false;
  if (events->event.type == YAML_MAPPING_END_EVENT)
    return true;
  if (!yaml_events_choice(events, "key", keys, key))
    return false;
  if (*seen & 1u << *key)
    return fail(events->error, "the key '%s' is repeated", keys[*key]);
  *seen |= 1u << *key;
  return yaml_events_next(events);
}
