// The metrics of a summary of samples, and which of them leads.
#include "loader.h"

#include <ctype.h>

enum { MOST_LISTED = 20 };

typedef struct event_search {
  uint32_t found; // XH_NONE until one is
  bool is_by_name;
  const char *name;
  xh_buffer known;
} event_search;

// Events that --event has added up are a metric such as "a+b".
static bool is_event(const char *event, const char *name, size_t length) {
  for (; length && *event; length--, event++, name++)
    if (tolower((uint8_t)*event) != tolower((uint8_t)*name) && !(*event == ',' && *name == '+'))
      return false;
  return !length && !*event;
}

static bool has_alias(const char *event, const char *aliases) {
  for (const char *at = aliases; at; at = strchr(at, '|') ? strchr(at, '|') + 1 : NULL)
    if (is_event(event, at, strcspn(at, "|")))
      return true;
  return false;
}

static void consider(event_search *search, const xh_feed *feed, const xh_metric *metric,
                     uint32_t index) {
  if (index <= MOST_LISTED)
    xh_printf(&search->known.output, "%s%s", index ? ", " : "",
              index < MOST_LISTED ? metric->name : "...");
  bool is_by_name = is_event(feed->event, metric->name, strlen(metric->name));
  if (search->is_by_name ||
      !(is_by_name || (search->found == XH_NONE && has_alias(feed->event, metric->aliases))))
    return;
  search->found = index;
  search->is_by_name = is_by_name;
  search->name = feed->keep_text(feed, metric->name);
}

static void load_metric(loader *self, event_search *search) {
  database *from = self->from;
  xh_metric metric = {.size = sizeof metric};
  uint64_t id = take_number(from);
  metric.name = take_text(from);
  metric.unit = take_text(from);
  metric.aliases = take_optional_text(from);
  metric.flags = take_number(from) ? XH_METRIC_OF_PERIODS : 0;
  bool is_counted = take_number(from);
  if (from->has_failed)
    return;
  uint32_t index = self->feed->add_metric(self->feed, &metric);
  remember(self, &self->metrics, id, index);
  if (is_counted)
    self->counted_metric = index;
  if (self->feed->event)
    consider(search, self->feed, &metric, index);
}

const char *load_metrics(loader *self) {
  const xh_feed *feed = self->feed;
  event_search search = {.found = XH_NONE};
  xh_buffer_init(&search.known);
  for (database_select(self->from, "metrics"); database_next_row(self->from);)
    load_metric(self, &search);
  if (feed->event && self->metrics.count && search.found == XH_NONE) {
    (void)xh_feed_fail(feed, XH_NO_PLACE, "no event is called '%s'; the summary has %s%s",
                       feed->event, xh_buffer_text(&search.known).bytes,
                       strchr(feed->event, ',') ? ", and only a recording adds events up" : "");
    self->from->has_failed = true;
  }
  xh_buffer_deinit(&search.known);
  feed->lead_metric(feed, search.found == XH_NONE ? self->counted_metric : search.found);
  return search.found == self->counted_metric ? NULL : search.name;
}
