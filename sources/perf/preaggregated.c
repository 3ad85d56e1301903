/* BOLT's pre-aggregated profile: counts of sampled addresses, branches and runs, as text. */
#include "perf/perf.h"

#include "base/limits.h"
#include "perf/preaggregated_line.h"

#include <ctype.h>
#include <strings.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/strings.h>
#include <xhost/kit/units.h>

typedef struct function_counts {
  XH_VECTOR(xh_node) nodes;
  xh_map by_function;
  uint64_t total;
} function_counts;

typedef struct profile_reader {
  const xh_feed *feed;
  char text[MAX_PROFILE_LINE_BYTES];
  size_t held;
  uint64_t line_number;
  uint32_t binary;
  xh_strings build_ids;
  XH_VECTOR(uint32_t) modules; // one for each of `build_ids`
  xh_strings events;
  uint32_t used_events; // how many of `events` are counted
  bool is_left_out;     // the lines that follow are of an event that is not
  bool has_counts;
  uint64_t left_out[XH_RANGES_RUNS + 1]; // by kind of range
  function_counts functions[XH_RANGES_RUNS + 1];
} profile_reader;

// NULL if the text may stop inside its first line.
static const char *line_end(xh_text text) {
  for (size_t i = 0; i < text.size; i++)
    if (text.bytes[i] == '\n' ||
        (text.bytes[i] == '\r' && i + 1 < text.size && text.bytes[i + 1] != '\n'))
      return text.bytes + i;
  return NULL;
}

static xh_text take_line(xh_text *text) {
  const char *end = line_end(*text);
  xh_text line = {text->bytes, end ? (size_t)(end - text->bytes) : text->size};
  size_t taken = line.size + (end != NULL);
  *text = (xh_text){text->bytes + taken, text->size - taken};
  size_t mark = xh_byte_order_mark(line.bytes, line.size);
  return (xh_text){line.bytes + mark, line.size - mark};
}

// One good line is enough, so that a bad first line is reported as that.
static int32_t probe_profile(const xh_probe *probe) {
  enum { LINES_TO_TRY = 5 };
  xh_text text = {(const char *)probe->head, probe->head_size};
  for (int bad_lines = 0; text.size && bad_lines < LINES_TO_TRY;) {
    profile_line line;
    if (parse_profile_line(take_line(&text), &line))
      bad_lines++;
    else if (line.kind != LINE_BLANK)
      return bad_lines ? XH_PROBE_MAYBE / 2 : XH_PROBE_MAYBE;
  }
  return XH_PROBE_NO;
}

static int32_t open_profile(void *state, const xh_feed *feed, xh_format *format) {
  profile_reader *reader = state;
  reader->feed = feed;
  reader->binary = feed->module(feed, NULL, NULL);
  format->contents = XH_INPUT_RANGES | XH_INPUT_TREE | XH_INPUT_SAMPLED;
  format->place_unit = XH_PLACE_LINE;
  return XH_OK;
}

// XH_NONE when memory runs out.
static uint32_t module_of(profile_reader *reader, const text_address *address) {
  xh_text id = address->build_id;
  if (!id.size)
    return address->is_outside ? 0 : reader->binary;
  uint32_t number = xh_strings_number(&reader->build_ids, id.bytes, id.size);
  if (number == reader->modules.count) {
    char *text = strndup(id.bytes, id.size);
    for (char *digit = text; digit && *digit; digit++)
      *digit = (char)tolower((uint8_t)*digit);
    if (!text || !XH_PUSH(reader->modules, reader->feed->module(reader->feed, text, text)))
      number = XH_NONE;
    free(text);
  }
  return number == XH_NONE ? XH_NONE : reader->modules.items[number];
}

static bool credit_function(const xh_feed *feed, function_counts *counts, const xh_range *range) {
  xh_function unknown = {.size = sizeof unknown, .symbol = "[unknown]"};
  uint32_t function = range->module ? feed->function_at(feed, range->module, range->start)
                                    : feed->named_function(feed, &unknown, NULL);
  uint32_t index = xh_map_number(&counts->by_function, function);
  if (index == XH_NONE || !XH_EXTEND(counts->nodes, (size_t)index + 1))
    return false;
  uint64_t count = xh_add_saturating(counts->nodes.items[index].count, range->count);
  counts->nodes.items[index] = (xh_node){.count = count,
                                         .sum = count,
                                         .self = count,
                                         .leaf_count = count,
                                         .leaf_sum = count,
                                         .function = function,
                                         .parent = XH_NONE};
  counts->total = xh_add_saturating(counts->total, range->count);
  return true;
}

static bool add_range(profile_reader *reader, uint32_t kind, const text_address *start,
                      const text_address *end, uint64_t count) {
  if (start->is_absent || end->is_absent || !count ||
      (kind == XH_RANGES_RUNS &&
       (end->value < start->value || end->value - start->value > XH_LONGEST_RUN)))
    return true;
  if (reader->is_left_out) {
    if (kind != XH_RANGES_BRANCHES)
      reader->left_out[kind] = xh_add_saturating(reader->left_out[kind], count);
    return true;
  }
  xh_range range = {start->value, end->value, count, module_of(reader, start), 0};
  uint32_t end_module = module_of(reader, end);
  if (range.module == XH_NONE || end_module == XH_NONE)
    return false;
  if (range.module != end_module)
    return true;
  reader->has_counts = true;
  reader->feed->add_ranges(reader->feed, kind, xh_array_of(&range, 1, sizeof range));
  return kind == XH_RANGES_BRANCHES ||
         credit_function(reader->feed, &reader->functions[kind], &range);
}

static bool is_listed(const char *list, xh_text name) {
  for (const char *at = list; at; at = strchr(at, ',')) {
    at += strspn(at, ", ");
    if (strncasecmp(at, name.bytes, name.size) == 0 && strnlen(at, name.size) == name.size &&
        strchr(", ", at[name.size]))
      return true;
  }
  return false;
}

static bool switch_event(profile_reader *reader, xh_text name) {
  const char *wish = reader->feed->event;
  size_t known = reader->events.texts.count;
  uint32_t number = xh_strings_number(&reader->events, name.bytes, name.size);
  reader->is_left_out = wish ? !is_listed(wish, name) : number != 0;
  if (number == known && !reader->is_left_out && !reader->used_events++)
    reader->feed->fact(reader->feed, "event", reader->events.texts.items[number].bytes);
  return number != XH_NONE;
}

static bool add_line(profile_reader *reader, const profile_line *line) {
  const text_address *at = line->addresses;
  switch (line->kind) {
  case LINE_EVENT:
    return switch_event(reader, line->event);
  case LINE_SAMPLE:
    return add_range(reader, XH_RANGES_ADDRESSES, &at[0], &at[0], line->count);
  case LINE_BRANCH:
    return add_range(reader, XH_RANGES_BRANCHES, &at[0], &at[1], line->count);
  case LINE_RUN:
    return add_range(reader, XH_RANGES_RUNS, &at[0], &at[1], line->count);
  case LINE_TRACE:
    return add_range(reader, XH_RANGES_BRANCHES, &at[0], &at[1], line->count) &&
           add_range(reader, XH_RANGES_RUNS, &at[1], &at[2], line->count);
  default:
    return true;
  }
}

static int32_t explain_events(const profile_reader *reader) {
  const xh_feed *feed = reader->feed;
  size_t count = reader->events.texts.count;
  bool is_unknown = feed->event && !reader->used_events;
  xh_buffer names;
  xh_output *out = xh_buffer_init(&names);
  for (size_t i = 0; i < count; i++)
    xh_printf(out, "%s%s", i ? ", " : "", reader->events.texts.items[i].bytes);
  const char *list = count ? xh_buffer_text(&names).bytes : "none";
  if (is_unknown)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "no event is called '%s'; the profile names %s",
                       feed->event, list);
  else if (reader->used_events > 1)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE, "adding up the events %s", feed->event);
  else if (!feed->event && count > 1)
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "using the first of the events %s; choose with --event", list);
  xh_buffer_deinit(&names);
  return is_unknown ? XH_FAILED : XH_DONE;
}

// Runs stand in for samples in a profile that has none.
static int32_t finish(profile_reader *reader, const xh_feed *feed) {
  if (explain_events(reader) == XH_FAILED)
    return XH_FAILED;
  if (!reader->has_counts)
    return xh_feed_fail(feed, XH_NO_PLACE, "the profile counts no samples, branches or runs");
  uint32_t kind =
      reader->functions[XH_RANGES_ADDRESSES].total ? XH_RANGES_ADDRESSES : XH_RANGES_RUNS;
  function_counts *counts = &reader->functions[kind];
  uint32_t thread = feed->thread(feed, 0, 0);
  for (size_t i = 0; i < counts->nodes.count; i++)
    counts->nodes.items[i].thread = thread;
  feed->add_tree(feed, XH_VIEW(counts->nodes));
  feed->add_counts(feed, 0, xh_add_saturating(counts->total, reader->left_out[kind]));
  return XH_DONE;
}

static int32_t read_profile(void *state, const xh_feed *feed) {
  profile_reader *reader = state;
  int64_t count = feed->read(feed, reader->text + reader->held, sizeof reader->text - reader->held);
  if (count < 0)
    return XH_FAILED;
  xh_text text = {reader->text, reader->held + (size_t)count};
  bool is_last = text.size < sizeof reader->text;
  while (text.size && (is_last || line_end(text))) {
    profile_line line;
    const char *usage = parse_profile_line(take_line(&text), &line);
    reader->line_number++;
    if (usage)
      return xh_feed_fail(feed, reader->line_number, "expected %s", usage);
    if (!add_line(reader, &line))
      return xh_feed_out_of_memory(feed);
  }
  if (text.size == sizeof reader->text)
    return xh_feed_fail(feed, reader->line_number + 1, "the line is longer than %d bytes",
                        MAX_PROFILE_LINE_BYTES - 1);
  memmove(reader->text, text.bytes, reader->held = text.size);
  return is_last ? finish(reader, feed) : XH_OK;
}

static void close_profile(void *state) {
  profile_reader *reader = state;
  for (size_t kind = 0; kind <= XH_RANGES_RUNS; kind++) {
    free(reader->functions[kind].nodes.items);
    xh_map_deinit(&reader->functions[kind].by_function);
  }
  free(reader->modules.items);
  xh_strings_deinit(&reader->build_ids);
  xh_strings_deinit(&reader->events);
}

const xh_source preaggregated_source = {
    .head = XH_SOURCE_HEAD("bolt-preaggregated", profile_reader, "BOLT's pre-aggregated profile"),
    .probe = probe_profile,
    .open = open_profile,
    .read = read_profile,
    .close = close_profile,
};
