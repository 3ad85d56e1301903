/* The source that reads summaries. */
#include "loader.h"

typedef struct summary {
  database tables;
  loader loader;
  uint64_t records;
  uint64_t samples;
  uint64_t calls;
  uint64_t first_time;
  uint64_t last_time;
} summary;

static void load_trace(summary *self, const xh_feed *feed, xh_format *format) {
  database *from = &self->tables;
  database_select(from, "trace");
  if (!database_next_row(from))
    database_fault(from, "it is missing");
  format->frequency = take_number(from);
  format->contents = take_flags(from, xh_summary_content_flags, XH_SUMMARY_CONTENT_FLAGS);
  if (format->contents & XH_INPUT_SAMPLED && format->contents & XH_INPUT_DURATIONS)
    database_fault(from, "samples have no durations");
  self->records = take_number(from);
  self->samples = take_number(from);
  self->calls = take_number(from);
  self->first_time = take_number(from);
  self->last_time = take_number(from);
  const char *event = take_optional_text(from);
  xh_feed_fact(feed, "summary-version", "%u", from->version);
  if (event)
    feed->fact(feed, "event", event);
  if (database_next_row(from))
    database_fault(from, "there is more than one");
}

static int32_t summary_open(void *state, const xh_feed *feed, xh_format *format) {
  static const char *const tables_read_on_demand[] = {"functions", "stats", "nodes", "ranges"};
  summary *self = state;
  database *from = &self->tables;
  self->loader = (loader){.from = from, .feed = feed, .counted_metric = XH_NONE};
  if (!database_open(from, feed))
    return XH_FAILED;
  for (size_t i = 0; i < sizeof tables_read_on_demand / sizeof *tables_read_on_demand; i++)
    database_require(from, tables_read_on_demand[i]);
  load_trace(self, feed, format);
  bool has_metrics = from->version > 1 && format->contents & XH_INPUT_SAMPLED;
  const char *other_event = has_metrics ? load_metrics(&self->loader) : NULL;
  if (other_event) {
    feed->fact(feed, "event", other_event);
    format->contents &= ~XH_INPUT_RANGES;
  }
  return from->has_failed ? XH_FAILED : XH_OK;
}

static int32_t summary_read(void *state, const xh_feed *feed) {
  summary *self = state;
  self->tables.feed = self->loader.feed = feed;
  feed->add_counts(feed, self->records, self->samples);
  feed->add_span(feed, self->calls, self->first_time, self->last_time);
  load_names(&self->loader);
  load_figures(&self->loader);
  return self->tables.has_failed ? XH_FAILED : XH_DONE;
}

static void summary_close(void *state) {
  summary *self = state;
  loader_deinit(&self->loader);
  database_close(&self->tables);
}

static const xh_source source = {
    .head = XH_SOURCE_HEAD("xsum", summary, "summaries, as the summary plugin writes them"),
    .probe = database_probe,
    .open = summary_open,
    .read = summary_read,
    .close = summary_close,
};
XH_EXPORT(source)
