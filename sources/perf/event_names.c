#include "perf/event_names.h"

#include <strings.h>

bool is_same_name(xh_text left, xh_text right) {
  return left.size == right.size && strncasecmp(left.bytes, right.bytes, left.size) == 0;
}

xh_text name_within_device(const perf_event *event) {
  const char *slash = strchr(event->name, '/');
  const char *name = slash ? slash + 1 : "";
  size_t size = strcspn(name, "/,=:");
  return (xh_text){name, name[size] == '=' || is_clock(event) ? 0 : size};
}

bool count_the_same(const perf_event *left, const perf_event *right) {
  if (is_clock(left) && is_clock(right))
    return true;
  if (left->type == right->type)
    return left->config == right->config && left->config1 == right->config1;
  // Each kind of core is a device of its own, with a type of its own.
  xh_text name = name_within_device(left);
  return name.size && is_same_name(name, name_within_device(right));
}

xh_text bare_name(const perf_event *event) {
  xh_text name = name_within_device(event);
  if (name.size)
    return name;
  name = full_name(event);
  // What precedes a slash is a device, unless the kernel knows the event by itself.
  if (strchr(name.bytes, '/'))
    return event->generic_name || event->type == EVENT_TRACEPOINT
               ? (xh_text){name.bytes, strcspn(name.bytes, "/")}
               : name;
  const char *colon = strrchr(name.bytes, ':');
  bool names_tracepoint = event->type == EVENT_TRACEPOINT && colon == strchr(name.bytes, ':');
  if (colon && colon > name.bytes && !names_tracepoint &&
      !colon[1 + strspn(colon + 1, "ukhIGHpPSDWebR")])
    name.size = (size_t)(colon - name.bytes);
  return name;
}

xh_text plain_name(const perf_event *event) {
  const char *generic = event->generic_name;
  return generic ? (xh_text){generic, strlen(generic)} : bare_name(event);
}

bool answers_to(const perf_event *event, xh_text word) {
  if (!word.size)
    return false;
  if (strncasecmp(event->name, word.bytes, word.size) == 0 &&
      (strchr(":/", event->name[word.size]) || word.bytes[word.size - 1] == '/'))
    return true;
  return is_same_name(word, bare_name(event)) || is_same_name(word, plain_name(event));
}
