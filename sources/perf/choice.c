#include "perf/choice.h"

#include <strings.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

enum { MOST_LISTED = 12 };

static bool is_dummy(const perf_event *event) {
  return event->type == EVENT_SOFTWARE && event->config == SOFTWARE_DUMMY;
}

static bool is_clock(const perf_event *event) {
  return event->type == EVENT_SOFTWARE &&
         (event->config == SOFTWARE_CPU_CLOCK || event->config == SOFTWARE_TASK_CLOCK);
}

static bool is_same_text(xh_text left, xh_text right) {
  return left.size == right.size && strncasecmp(left.bytes, right.bytes, left.size) == 0;
}

// The "cycles" of "cpu_core/cycles,period=9/u". Empty for "cycles/period=9/u".
static xh_text name_within_device(const perf_event *event) {
  const char *slash = strchr(event->name, '/');
  const char *name = slash ? slash + 1 : "";
  size_t size = strcspn(name, "/,=:");
  return (xh_text){name, name[size] == '=' || is_clock(event) ? 0 : size};
}

static bool count_the_same(const perf_event *left, const perf_event *right) {
  if (is_clock(left) && is_clock(right))
    return true;
  if (left->type == right->type)
    return left->config == right->config && left->config1 == right->config1;
  // Each kind of core is a device of its own, with a type of its own.
  xh_text name = name_within_device(left);
  return name.size && is_same_text(name, name_within_device(right));
}

static bool has_full_name(const perf_event *event, xh_text word) {
  return is_same_text(word, (xh_text){event->name, strlen(event->name)});
}

static bool answers_to(const perf_event *event, xh_text word) {
  const char *generic = event->generic_name;
  if (!word.size)
    return false;
  if (strncasecmp(event->name, word.bytes, word.size) == 0 &&
      (strchr(":/", event->name[word.size]) || word.bytes[word.size - 1] == '/'))
    return true;
  return is_same_text(word, name_within_device(event)) ||
         (generic && is_same_text(word, (xh_text){generic, strlen(generic)}));
}

typedef bool event_test(const perf_event *event);

static bool is_real(const perf_event *event) { return !is_dummy(event) || event->sample_count; }
static bool is_used(const perf_event *event) { return event->is_chosen && event->sample_count; }
static bool is_left_out(const perf_event *event) {
  return !event->is_chosen && event->sample_count;
}
static bool has_samples(const perf_event *event) { return event->sample_count > 0; }

static const perf_event *first_event(const event_table *events, event_test *test) {
  for (size_t i = 0; i < events->all.count; i++)
    if (test(&events->all.items[i]))
      return &events->all.items[i];
  return NULL;
}

static size_t count_events(const event_table *events, event_test *test) {
  size_t count = 0;
  for (size_t i = 0; i < events->all.count; i++)
    count += test(&events->all.items[i]);
  return count;
}

static void put_events(xh_output *out, const event_table *events, event_test *test,
                       bool with_counts) {
  size_t listed = 0;
  for (size_t i = 0; i < events->all.count && listed < MOST_LISTED; i++) {
    const perf_event *event = &events->all.items[i];
    if (!test(event))
      continue;
    xh_printf(out, "%s%s", listed++ ? ", " : "", event->name);
    if (with_counts)
      xh_printf(out, " (%s sample%s)", xh_count_label(event->sample_count).text,
                event->sample_count == 1 ? "" : "s");
  }
  if (count_events(events, test) > listed)
    xh_printf(out, " and %zu more", count_events(events, test) - listed);
}

static bool refuse(const event_table *events, const char *problem, xh_text word, bool with_counts) {
  xh_buffer list;
  put_events(xh_buffer_init(&list), events, is_real, with_counts);
  xh_feed_report(events->feed, XH_ERROR, XH_NO_PLACE, "%s '%.*s'; the recording has %s", problem,
                 (int)word.size, word.bytes, xh_buffer_text(&list).bytes);
  xh_buffer_deinit(&list);
  return false;
}

// A comma between slashes is part of a name, as in "cpu/event=0xc4,umask=0x20/".
static xh_text take_word(const char **list) {
  const char *start = *list + strspn(*list, " ");
  const char *end = start;
  for (bool is_inside = false; *end && (is_inside || *end != ','); end++)
    is_inside ^= *end == '/';
  *list = *end ? end + 1 : NULL;
  while (end > start && end[-1] == ' ')
    end--;
  return (xh_text){start, (size_t)(end - start)};
}

static bool choose_where(event_table *events, bool (*matches)(const perf_event *, xh_text),
                         xh_text word) {
  bool has_match = false;
  for (size_t i = 0; i < events->all.count; i++)
    if (matches(&events->all.items[i], word))
      has_match = events->all.items[i].is_chosen = true;
  return has_match;
}

bool can_choose_events(const event_table *events) {
  const perf_event *decisive = first_event(events, events->feed->event ? has_samples : is_real);
  return decisive && decisive->sample_count;
}

bool choose_events(event_table *events) {
  for (const char *list = events->feed->event; list;) {
    xh_text word = take_word(&list);
    if (!choose_where(events, has_full_name, word) && !choose_where(events, answers_to, word))
      return refuse(events, "no event is called", word, false);
  }
  const perf_event *first = events->feed->event ? NULL : first_event(events, has_samples);
  for (size_t i = 0; first && i < events->all.count; i++)
    events->all.items[i].is_chosen = count_the_same(first, &events->all.items[i]);
  return true;
}

static bool mixes_units(const event_table *events) {
  const perf_event *first = first_event(events, is_used);
  for (size_t i = 0; i < events->all.count; i++)
    if (is_used(&events->all.items[i]) && !count_the_same(first, &events->all.items[i]))
      return true;
  return false;
}

static void tell_user(const event_table *events, xh_buffer *text) {
  bool adds = count_events(events, is_used) > 1;
  bool leaves_out = !events->feed->event && first_event(events, is_left_out);
  bool is_mixed = mixes_units(events);
  if (!adds && !leaves_out)
    return;
  xh_output *out = &text->output;
  xh_put(out, adds ? "adding up " : "using ");
  put_events(out, events, is_used, true);
  xh_put(out, is_mixed ? ", which count different things" : "");
  xh_put(out, leaves_out ? " and leaving out " : "");
  if (leaves_out)
    put_events(out, events, is_left_out, true);
  xh_put(out, events->feed->event ? "" : "; choose with --event");
  events->feed->report(events->feed, is_mixed ? XH_WARNING : XH_NOTE, XH_NO_PLACE,
                       xh_buffer_text(text).bytes);
}

static void set_fact(const event_table *events, const char *key, xh_buffer *text) {
  events->feed->fact(events->feed, key, xh_buffer_text(text).bytes);
  xh_buffer_clear(text);
}

static void put_unit(xh_output *out, const perf_event *event) {
  xh_text inner = name_within_device(event);
  if (is_clock(event))
    xh_put(out, "CPU time");
  else if (event->generic_name || !inner.size)
    xh_put(out, event->generic_name ? event->generic_name : event->name);
  else
    xh_put_bytes(out, inner.bytes, inner.size);
}

bool explain_choice(const event_table *events) {
  const perf_event *first = first_event(events, is_used);
  const char *wish = events->feed->event ? events->feed->event : "";
  if (!first)
    return refuse(events, "there are no samples of", (xh_text){wish, strlen(wish)}, true);
  xh_buffer text;
  xh_output *out = xh_buffer_init(&text);
  put_events(out, events, is_real, true);
  set_fact(events, "events", &text);
  put_unit(out, first);
  set_fact(events, "event", &text);
  tell_user(events, &text);
  xh_buffer_deinit(&text);
  if (first->fields & SAMPLE_USER_STACK)
    events->feed->report(events->feed, XH_WARNING, XH_NO_PLACE,
                         "the stack copies of --call-graph dwarf are not unwound, so callers are "
                         "missing; record with --call-graph fp or lbr");
  return true;
}
