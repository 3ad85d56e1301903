// The source for speedscope's JSON: what its profiles are to the host.
#include "reading.h"

typedef enum form { AS_SAMPLES, AS_RECORDS, AS_CALL_TREE, AS_SAMPLED_TREE } form;
enum { TIME, BYTES, COUNT, UNIT_KINDS };

typedef struct speedscope_source {
  profile_reading reading;
  form form;
  uint32_t metrics[UNIT_KINDS];
  size_t next_profile;
} speedscope_source;

static int32_t speedscope_probe(const xh_probe *probe) {
  if (probe->head_size == 0)
    return XH_PROBE_NO;
  const char *text = (const char *)probe->head + xh_byte_order_mark(probe->head, probe->head_size);
  if (text[strspn(text, " \t\r\n")] != '{' || strstr(text, "\"traceEvents\""))
    return XH_PROBE_NO;
  bool has_profile =
      strstr(text, "\"profiles\"") && (strstr(text, "\"evented\"") || strstr(text, "\"sampled\""));
  if (has_profile || strstr(text, "speedscope.app"))
    return XH_PROBE_SURE;
  return strstr(text, "\"profiles\"") || (strstr(text, "\"shared\"") && strstr(text, "\"frames\""))
             ? XH_PROBE_MAYBE + 10
             : XH_PROBE_NO;
}

static bool equals(const char *text, const char *wanted) { return text && !strcmp(text, wanted); }

static unsigned unit_kind(const profile *of) {
  return equals(of->unit, XH_UNIT_NANOSECONDS) ? TIME
         : equals(of->unit, XH_UNIT_BYTES)     ? BYTES
                                               : COUNT;
}

// One input holds either calls or samples, and its calls have one clock.
static bool goes_with_first(const document *file, const profile *other) {
  const profile *first = file->profiles.items;
  return other->is_evented == first->is_evented &&
         (!first->is_evented || unit_kind(other) == unit_kind(first));
}

// xhost's own events join all the calls along one path, so they are no single calls.
static form form_of(const document *file) {
  const profile *first = file->profiles.items;
  if (!first->is_evented)
    return AS_SAMPLES;
  if (file->metric_sums || equals(file->exporter, "xhost"))
    return !file->metric_sums || equals(file->metric_sums, "calls") ? AS_CALL_TREE
                                                                    : AS_SAMPLED_TREE;
  return unit_kind(first) == BYTES ? AS_SAMPLED_TREE : AS_RECORDS;
}

static uint32_t add_metric(const speedscope_source *source, const xh_feed *feed,
                           const profile *of) {
  static const char *const names[UNIT_KINDS] = {"time", "bytes", "count"};
  const document *file = &source->reading.file;
  bool is_of_periods =
      source->form == AS_SAMPLES ? unit_kind(of) == TIME : equals(file->metric_sums, "periods");
  bool is_named = source->form == AS_SAMPLED_TREE && file->metric_name && file->metric_unit;
  xh_metric metric = {.size = sizeof metric,
                      .flags = is_of_periods ? XH_METRIC_OF_PERIODS : 0,
                      .name = is_named ? file->metric_name : names[unit_kind(of)],
                      .unit = is_named ? file->metric_unit : of->unit};
  return feed->add_metric(feed, &metric);
}

static void add_metrics(speedscope_source *source, const xh_feed *feed) {
  const document *file = &source->reading.file;
  bool needs_metrics = file->metric_name && !equals(file->metric_name, "samples");
  XH_EACH (profile, each, XH_VIEW(file->profiles))
    needs_metrics |= goes_with_first(file, each) && unit_kind(each) != COUNT;
  XH_EACH (profile, each, XH_VIEW(file->profiles))
    if (needs_metrics && goes_with_first(file, each) && source->metrics[unit_kind(each)] == XH_NONE)
      source->metrics[unit_kind(each)] = add_metric(source, feed, each);
}

static int32_t speedscope_open(void *state, const xh_feed *feed, xh_format *format) {
  static const uint32_t contents[] = {[AS_SAMPLES] = XH_INPUT_SAMPLES,
                                      [AS_RECORDS] = XH_INPUT_RECORDS,
                                      [AS_CALL_TREE] = XH_INPUT_TREE,
                                      [AS_SAMPLED_TREE] = XH_INPUT_TREE | XH_INPUT_SAMPLED};
  speedscope_source *source = state;
  document *file = &source->reading.file;
  if (!document_read(file, feed))
    return XH_FAILED;
  source->form = form_of(file);
  format->contents = contents[source->form];
  format->flags = source->form == AS_SAMPLES ? XH_FORMAT_NAMED_FRAMES | XH_FORMAT_NO_TIMES : 0;
  for (size_t kind = 0; kind < UNIT_KINDS; kind++)
    source->metrics[kind] = XH_NONE;
  if (source->form == AS_SAMPLES || source->form == AS_SAMPLED_TREE)
    add_metrics(source, feed);
  else if (unit_kind(file->profiles.items) == TIME)
    format->frequency = 1000000000;
  if (file->exporter)
    feed->fact(feed, "exporter", file->exporter);
  return XH_OK;
}

static void begin_list(json_reader *reader, const xh_feed *feed, stretch list) {
  json_begin(reader, feed, list);
  json_next(reader);
}

static void begin_profile(speedscope_source *source, const xh_feed *feed, const profile *next) {
  profile_reading *reading = &source->reading;
  reading->current = next;
  reading->metric = source->metrics[unit_kind(next)];
  reading->thread = feed->thread(feed, next->process_id, next->thread_id);
  if (next->name && !next->has_ids)
    feed->name_thread(feed, reading->thread, next->name);
  begin_list(&reading->items, feed, next->is_evented ? next->events : next->samples);
  if (!next->is_evented)
    begin_list(&reading->weights, feed, next->weights);
}

static int32_t speedscope_read(void *state, const xh_feed *feed) {
  speedscope_source *source = state;
  profile_reading *reading = &source->reading;
  while (!reading->current) {
    if (source->next_profile == reading->file.profiles.count)
      return XH_DONE;
    const profile *next = &reading->file.profiles.items[source->next_profile++];
    if (goes_with_first(&reading->file, next))
      begin_profile(source, feed, next);
  }
  reading->items.parser.feed = reading->weights.parser.feed = feed;
  int32_t status = source->form == AS_SAMPLES ? pass_samples(reading)
                   : source->form == AS_RECORDS
                       ? pass_records(reading)
                       : pass_tree(reading, source->form == AS_SAMPLED_TREE);
  if (status == XH_DONE)
    reading->current = NULL;
  return status == XH_DONE ? XH_OK : status;
}

static void speedscope_review(void *state, const xh_feed *feed, const xh_review *review) {
  const speedscope_source *source = state;
  const document *file = &source->reading.file;
  (void)review;
  size_t unlike = 0, unmeasured = 0;
  XH_EACH (profile, each, XH_VIEW(file->profiles)) {
    uint32_t metric = source->metrics[unit_kind(each)];
    if (!goes_with_first(file, each))
      unlike++;
    else
      unmeasured += metric != XH_NONE && !feed->wants_metric(feed, metric);
  }
  if (unlike)
    xh_feed_report(
        feed, XH_WARNING, XH_NO_PLACE,
        "leaving out %zu of its %zu profiles, whose type or unit is not that of the first", unlike,
        file->profiles.count);
  if (unmeasured)
    xh_feed_report(
        feed, XH_NOTE, XH_NO_PLACE,
        "leaving out %zu of its %zu profiles, which have another unit; choose with --metric",
        unmeasured, file->profiles.count);
  if (source->reading.has_rounded)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "figures with decimals are rounded to whole numbers");
}

static void speedscope_close(void *state) {
  profile_reading *reading = &((speedscope_source *)state)->reading;
  document_deinit(&reading->file);
  json_deinit(&reading->items);
  json_deinit(&reading->weights);
  free(reading->frames.items);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("speedscope", speedscope_source, "speedscope's JSON, as from py-spy"),
    .probe = speedscope_probe,
    .open = speedscope_open,
    .read = speedscope_read,
    .close = speedscope_close,
    .review = speedscope_review,
};

XH_EXPORT(descriptor)
