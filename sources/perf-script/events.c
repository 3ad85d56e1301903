#include "events.h"

#include <stdio.h>
#include <strings.h>
#include <xhost/kit/units.h>

enum { MOST_EVENTS = 1024, LONGEST_NAME = 1024, MOST_LISTED = 5 };

// Without modifiers, as in "cycles:uP". A tracepoint's own name is longer, or has other letters.
static xh_text plain_name(xh_text name) {
  const char *colon = memrchr(name.bytes, ':', name.size);
  bool has_modifiers =
      colon && end_of(name) - colon <= 6 && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")];
  return has_modifiers ? text_between(name.bytes, colon) : name;
}

static bool is_wished(const xh_feed *feed, xh_text name) {
  xh_text plain = plain_name(name);
  return feed->event && (strcasecmp(feed->event, name.bytes) == 0 ||
                         (strlen(feed->event) == plain.size &&
                          strncasecmp(feed->event, plain.bytes, plain.size) == 0));
}

script_event *events_find(event_table *events, const xh_feed *feed, xh_text name) {
  uint32_t number = xh_strings_number(&events->names, name.bytes, name.size);
  if (number < events->all.count)
    return &events->all.items[number];
  if (number == MOST_EVENTS || name.size > LONGEST_NAME) {
    (void)xh_feed_fail(feed, XH_NO_PLACE,
                       "it has over %d events, or one whose name has over %d bytes", MOST_EVENTS,
                       LONGEST_NAME);
    return NULL;
  }
  if (number == XH_NONE || !XH_PUSH(events->all, (script_event){.metric = XH_NONE})) {
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  script_event *added = &events->all.items[number];
  if (events->has_metrics && is_wished(feed, events->names.texts.items[number])) {
    added->metric = events->unseen_wish;
    added->is_wanted = added->metric != XH_NONE && feed->wants_metric(feed, added->metric);
  }
  return added;
}

static uint32_t add_metric(const event_table *events, const xh_feed *feed, xh_text name) {
  xh_text plain = plain_name(name);
  size_t bearers = 0;
  XH_EACH (xh_text, other, XH_VIEW(events->names.texts))
    bearers += is_same_text(plain_name(*other), plain);
  bool is_clock =
      is_same_text(plain, text_of("cpu-clock")) || is_same_text(plain, text_of("task-clock"));
  char shown[LONGEST_NAME + 1];
  snprintf(shown, sizeof shown, "%.*s", (int)(bearers > 1 ? name : plain).size, name.bytes);
  xh_metric metric = {.size = sizeof metric,
                      .flags = XH_METRIC_OF_PERIODS,
                      .name = name.size ? shown : "period",
                      .unit = is_clock && events->has_periods ? XH_UNIT_NANOSECONDS : XH_UNIT_COUNT,
                      .aliases = name.bytes};
  return feed->add_metric(feed, &metric);
}

void events_declare(event_table *events, const xh_feed *feed) {
  uint32_t wish = XH_NONE;
  for (size_t i = 0; i < events->all.count; i++) {
    xh_text name = events->names.texts.items[i];
    if (!name.size && !events->has_periods && events->all.count == 1)
      continue; // there is nothing but the number of samples
    events->has_metrics = true;
    events->all.items[i].metric = add_metric(events, feed, name);
    if (wish == XH_NONE && is_wished(feed, name))
      wish = events->all.items[i].metric;
  }
  events->unseen_wish = XH_NONE;
  if (feed->event && wish == XH_NONE && events->has_metrics)
    wish = events->unseen_wish = add_metric(events, feed, text_of(feed->event));
  if (wish != XH_NONE)
    feed->lead_metric(feed, wish);
}

void events_choose(event_table *events, const xh_feed *feed) {
  for (size_t i = 0; i < events->all.count; i++) {
    script_event *event = &events->all.items[i];
    event->is_wanted = !events->has_metrics || feed->wants_metric(feed, event->metric);
  }
}

// Returns how many events there are of this kind.
static size_t list_left_out(const event_table *events, bool is_late, xh_output *out) {
  size_t count = 0;
  for (size_t i = 0; i < events->all.count; i++) {
    const script_event *event = &events->all.items[i];
    if (event->is_wanted || !event->count || (event->metric == XH_NONE) != is_late)
      continue;
    if (count++ < MOST_LISTED)
      xh_printf(out, "%s%s (%s)", count > 1 ? ", " : "", events->names.texts.items[i].bytes,
                xh_count_label(event->count).text);
  }
  xh_put(out, count > MOST_LISTED ? ", ..." : "");
  return count;
}

void events_review(const event_table *events, const xh_feed *feed, bool is_empty) {
  xh_buffer list;
  if (list_left_out(events, false, xh_buffer_init(&list)))
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "leaving out the samples of %s; choose with --metric",
                   xh_buffer_text(&list).bytes);
  xh_buffer_clear(&list);
  if (list_left_out(events, true, &list.output))
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "leaving out the samples of %s, first named after %d MiB; choose with --event, "
                   "or run perf script with --header",
                   xh_buffer_text(&list).bytes, LOOK_AHEAD >> 20);
  xh_buffer_deinit(&list);
  if (is_empty)
    xh_feed_report(feed, XH_ERROR, XH_NO_PLACE, "it has no samples%s%s",
                   feed->event ? " of the event " : "", feed->event ? feed->event : "");
}

void events_deinit(event_table *events) {
  xh_strings_deinit(&events->names);
  free(events->all.items);
}
