#include "perf/choice.h"

#include "perf/event_names.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

enum { MOST_LISTED = 12 };

static bool has_full_name(const perf_event *event, xh_text word) {
  return is_same_name(word, full_name(event));
}

typedef bool event_test(const perf_event *event);

static bool is_real(const perf_event *event) { return !is_dummy(event) || event->sample_count; }
static bool is_used(const perf_event *event) { return event->wanted_count && event->sample_count; }
static bool is_left_out(const perf_event *event) {
  return !event->wanted_count && event->sample_count;
}
static bool has_samples(const perf_event *event) { return event->sample_count > 0; }

static bool is_chosen(const perf_event *event) { return event->wanted_count > 0; }
static bool is_wished(const perf_event *event) { return event->is_wished; }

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
      has_match = events->all.items[i].is_wished = true;
  return has_match;
}

bool can_choose_events(const event_table *events) {
  const perf_event *decisive = first_event(events, events->feed->event ? has_samples : is_real);
  return decisive && decisive->sample_count;
}

bool mark_wished_events(event_table *events) {
  for (const char *list = events->feed->event; list && events->all.count;) {
    xh_text word = take_word(&list);
    if (!choose_where(events, has_full_name, word) && !choose_where(events, answers_to, word))
      return refuse(events, "no event is called", word, false);
  }
  return true;
}

static bool is_wanted(const perf_event *event, event_metric metric) {
  for (uint32_t i = 0; i < event->wanted_count; i++)
    if (is_same_metric(event->wanted[i], metric))
      return true;
  return false;
}

// An event that is described only among the samples has no metric, but its samples can be counted.
static void count_plainly(event_table *events, const perf_event *first) {
  for (size_t i = 0; i < events->all.count; i++)
    if (count_the_same(first, &events->all.items[i]))
      events->all.items[i].metrics[METRIC_OF_KIND] = (event_metric){XH_NONE, .exists = true};
}

void choose_events(event_table *events) {
  const xh_feed *feed = events->feed;
  const perf_event *first = first_event(events, feed->event ? is_wished : has_samples);
  if (first && !first->metrics[METRIC_OF_KIND].exists)
    count_plainly(events, first);
  if (first)
    events->lead = first->metrics[feed->event ? METRIC_OF_WISH : METRIC_OF_KIND];
  if (events->lead.exists)
    feed->lead_metric(feed, events->lead.index);
  for (size_t i = 0; i < events->all.count; i++) {
    perf_event *event = &events->all.items[i];
    for (metric_role role = 0; role < METRIC_ROLES; role++) {
      event_metric metric = event->metrics[role];
      if (metric.exists && !is_wanted(event, metric) && feed->wants_metric(feed, metric.index))
        event->wanted[event->wanted_count++] = metric;
    }
  }
}

// The first with samples in the leading metric, or in the one that was chosen in its place.
static const perf_event *foremost_event(const event_table *events) {
  for (size_t i = 0; i < events->all.count; i++)
    if (is_used(&events->all.items[i]) && is_wanted(&events->all.items[i], events->lead))
      return &events->all.items[i];
  const xh_feed *feed = events->feed;
  return feed->event && feed->wants_metric(feed, events->lead.index) ? NULL
                                                                     : first_event(events, is_used);
}

static bool is_summed(const perf_event *event) { return event->is_summed; }

static void tell_user(event_table *events, const perf_event *foremost, xh_buffer *text) {
  bool follows_lead = is_wanted(foremost, events->lead), is_mixed = false;
  event_metric metric = follows_lead ? events->lead : foremost->wanted[0];
  for (size_t i = 0; i < events->all.count; i++) {
    perf_event *event = &events->all.items[i];
    event->is_summed = event->sample_count && is_wanted(event, metric);
    is_mixed |= event->is_summed && !count_the_same(foremost, event);
  }
  bool adds = count_events(events, is_summed) > 1;
  bool is_default = follows_lead && !events->feed->event;
  bool leaves_out = is_default && first_event(events, is_left_out);
  if (!adds && !leaves_out)
    return;
  xh_output *out = &text->output;
  xh_put(out, adds ? "adding up " : "using ");
  put_events(out, events, is_summed, true);
  xh_put(out, is_mixed ? ", which count different things," : "");
  xh_put(out, adds && !metric.sums_periods ? " by their samples" : "");
  xh_put(out, leaves_out ? " and leaving out " : "");
  if (leaves_out)
    put_events(out, events, is_left_out, true);
  xh_put(out, is_default ? "; choose with --event or --metric" : "");
  events->feed->report(events->feed, is_mixed ? XH_WARNING : XH_NOTE, XH_NO_PLACE,
                       xh_buffer_text(text).bytes);
}

static void set_fact(const event_table *events, const char *key, xh_buffer *text) {
  events->feed->fact(events->feed, key, xh_buffer_text(text).bytes);
  xh_buffer_clear(text);
}

static void put_unit(xh_output *out, const perf_event *event) {
  xh_text name = plain_name(event);
  if (is_clock(event))
    xh_put(out, "CPU time");
  else
    xh_put_bytes(out, name.bytes, name.size);
}

bool explain_choice(event_table *events, const char *other_metric) {
  const perf_event *first = foremost_event(events);
  const perf_event *empty = first_event(events, is_chosen);
  const char *wish = events->feed->event ? events->feed->event : empty ? empty->name : "";
  if (!first && !other_metric)
    return refuse(events, "there are no samples of", (xh_text){wish, strlen(wish)}, true);
  xh_buffer text;
  xh_output *out = xh_buffer_init(&text);
  put_events(out, events, is_real, true);
  set_fact(events, "events", &text);
  if (first)
    put_unit(out, first);
  else
    xh_put(out, other_metric);
  set_fact(events, "event", &text);
  if (first)
    tell_user(events, first, &text);
  xh_buffer_deinit(&text);
  if (first && has_only_some_branches(first))
    events->feed->report(events->feed, XH_NOTE, XH_NO_PLACE,
                         "only some kinds of branches were recorded, so they give no runs of code; "
                         "for those, record with -b or -j any,u");
  return true;
}
