/* The source that reads summaries. */
#include "layout.h"
#include "load.h"

typedef struct summary {
  database tables;
  uint64_t records;
  uint64_t samples;
  uint64_t calls;
  uint64_t first_time;
  uint64_t last_time;
} summary;

static int32_t summary_open(void *state, const xh_feed *feed, xh_format *format) {
  summary *self = state;
  database *from = &self->tables;
  if (!database_open(from, feed))
    return XH_FAILED;
  database_select(from, "trace");
  if (!database_next_row(from))
    database_fault(from, "it is missing");
  format->frequency = take_number(from);
  for (size_t i = 0; i < CONTENT_FLAGS; i++)
    format->contents |= take_number(from) ? content_flags[i] : 0;
  if (format->contents & XH_INPUT_SAMPLED && format->contents & XH_INPUT_DURATIONS)
    database_fault(from, "samples have no durations");
  self->records = take_number(from);
  self->samples = take_number(from);
  self->calls = take_number(from);
  self->first_time = take_number(from);
  self->last_time = take_number(from);
  const char *event = take_optional_text(from);
  xh_feed_fact(feed, "summary-version", "%d", SUMMARY_VERSION);
  if (event)
    feed->fact(feed, "event", event);
  if (database_next_row(from))
    database_fault(from, "there is more than one");
  return from->has_failed ? XH_FAILED : XH_OK;
}

static int32_t summary_read(void *state, const xh_feed *feed) {
  summary *self = state;
  feed->add_counts(feed, self->records, self->samples);
  feed->add_span(feed, self->calls, self->first_time, self->last_time);
  return load_results(&self->tables) ? XH_DONE : XH_FAILED;
}

static void summary_close(void *state) { database_close(&((summary *)state)->tables); }

static const xh_source source = {
    .head = XH_SOURCE_HEAD("xsum", summary, "summaries, as the summary plugin writes them"),
    .probe = database_probe,
    .open = summary_open,
    .read = summary_read,
    .close = summary_close,
};
XH_EXPORT(source)
