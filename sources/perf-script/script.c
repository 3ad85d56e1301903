// The source for the text of perf script: which lines make a sample.
#include "records.h"
#include "sample.h"
#include "survey.h"

#include <xhost/kit/units.h>

typedef struct script_source {
  xh_line_reader lines;
  sample_builder builder;
  bool has_begun;
  sample_shape shape;
  bool has_files; // the frames name theirs
  bool has_heading;
  bool needs_addresses;
  uint64_t repeats; // of the next sample, plus one; 0 if no line says
  uint64_t repeat_lines;
} script_source;

static int32_t script_open(void *state, const xh_feed *feed, xh_format *format) {
  script_source *source = state;
  format->place_unit = XH_PLACE_LINE;
  if (!xh_read_lines(&source->lines, feed, LOOK_AHEAD) ||
      !look_ahead(source->lines.unread, feed, &source->shape, &source->builder.events))
    return XH_FAILED;
  if (feed->event && !(source->shape.fields & HAS_EVENT))
    return xh_feed_fail(feed, XH_NO_PLACE, "--event: its samples do not name their events");
  events_declare(&source->builder.events, feed);
  format->contents = XH_INPUT_SAMPLES;
  format->frequency = 1000000000;
  format->flags = (source->shape.fields & HAS_CPU ? XH_FORMAT_CPUS : 0) |
                  (source->shape.fields & HAS_TIME ? 0 : XH_FORMAT_NO_TIMES);
  return XH_OK;
}

static bool begin(script_source *source, const heading *head) {
  uint64_t count = source->repeats ? source->repeats - 1 : 1;
  source->repeats = 0;
  source->has_heading = head->fields || head->command.size;
  return sample_begin(&source->builder, head, count);
}

static bool refuse_line(const script_source *source, xh_text text) {
  text = xh_without_indent(text);
  return xh_feed_refuse(
      source->builder.places.feed, source->lines.number,
      "'%.*s' is no sample, frame or record as perf script prints them%s", xh_quoted_size(text),
      text.bytes, source->shape.is_known ? ", or has other fields than the first sample" : "");
}

static bool is_in_chain(const sample_builder *builder) {
  return builder->is_begun && builder->has_chain && !builder->branches.count;
}

static bool add_code(script_source *source, const script_line *line) {
  sample_builder *builder = &source->builder;
  if (builder->is_wanted && line->code.size) {
    const place *code = places_find(&builder->places, line->code);
    if (!code || !sample_add_level(builder, code, source->lines.number))
      return false;
    source->has_files |= code->file != XH_NONE;
  }
  source->needs_addresses |= line->branches.size > 0;
  return sample_add_branches(builder, line->branches, source->lines.number);
}

static bool take_sample(script_source *source, const script_line *line, xh_text text) {
  if ((line->head.fields ^ source->shape.fields) & TELLING_FIELDS ||
      (!line->head.fields && !line->code.size && source->shape.is_known))
    return refuse_line(source, text);
  if (!begin(source, &line->head))
    return false;
  source->builder.has_chain = !line->code.size;
  return add_code(source, line);
}

// Where samples have no heading, their first frame begins them.
static bool take_stack_line(script_source *source, const script_line *line, xh_text text) {
  if (!is_in_chain(&source->builder)) {
    if (source->shape.fields & TELLING_FIELDS)
      return refuse_line(source, text);
    if (!begin(source, &(heading){0}))
      return false;
  }
  return add_code(source, line);
}

// perf leaves a blank behind an id, and llvm-profgen's counts have none.
static bool take_number(script_source *source, const script_line *line, xh_text text) {
  if (end_of(text) < source->lines.unread.bytes && *end_of(text) == ' ') {
    int32_t id = (int32_t)(uint32_t)line->head.period;
    return take_sample(
        source, &(script_line){.head = {.fields = HAS_THREAD, .process_id = id, .thread_id = id}},
        text);
  }
  source->repeats = line->head.period + 1;
  source->repeat_lines++;
  return sample_end(&source->builder);
}

static bool take_line(script_source *source, xh_text text) {
  sample_builder *builder = &source->builder;
  script_line line;
  parse_line(text, expects_frame(&source->shape), &line);
  switch (line.kind) {
  case LINE_SAMPLE:
    return take_sample(source, &line, text);
  case LINE_FRAME:
  case LINE_BRANCHES:
    return take_stack_line(source, &line, text);
  case LINE_SOURCE:
    return !builder->is_begun || sample_add_source(builder, line.code);
  case LINE_RECORD:
    return sample_end(builder) &&
           take_record(line.code, source->lines.number, &builder->places, &builder->processes);
  case LINE_LONE_NUMBER:
    return take_number(source, &line, text);
  case LINE_BLANK:
    return source->has_heading || sample_end(builder);
  default:
    return true;
  }
}

// Where frames name their files, a whole last line ends in a bracket, or in a branch or a line.
static bool is_cut_line(const script_source *source, xh_text text) {
  if (!source->lines.is_cut || source->lines.unread.size || !text.size)
    return false;
  script_line line;
  parse_line(text, expects_frame(&source->shape), &line);
  if (line.kind == LINE_SAMPLE && !line.code.size)
    return source->builder.levels.count > 0; // or its samples have no code at all
  while (line.branches.size)
    if (!take_branch(&line.branches, &(branch_text){0}))
      return true;
  return source->has_files && line.kind != LINE_SOURCE && line.kind != LINE_RECORD &&
         line.code.size && end_of(line.code)[-1] != ')';
}

static void drop_cut_sample(script_source *source, xh_text text) {
  if (*text.bytes == '\t')
    source->builder.is_wanted = false;
  xh_feed_stray_bytes(source->builder.places.feed, text.size, source->lines.number);
}

// Not with one that may be cut off.
static bool starts_with_frame(const script_source *source) {
  xh_text rest = source->lines.unread;
  return rest.size && *rest.bytes == '\t' &&
         (!source->lines.is_cut || memchr(rest.bytes, '\n', rest.size));
}

// Most lines are frames that have come before, so those that follow in a chain are sought together.
static bool take_chain(script_source *source) {
  sample_builder *builder = &source->builder;
  xh_text lines[XH_MEMO_BATCH], codes[XH_MEMO_BATCH];
  uint32_t known[XH_MEMO_BATCH];
  size_t count = 0;
  for (xh_text *rest = &source->lines.unread;
       count < XH_MEMO_BATCH && starts_with_frame(source) && xh_take_line(rest, &lines[count]);
       count++)
    codes[count] = xh_without_indent(lines[count]);
  xh_memo_find(&builder->places.texts, codes, count, known);
  for (size_t i = 0; i < count; i++)
    if (known[i] != XH_NONE)
      __builtin_prefetch(&builder->places.known.items[known[i]]);
  for (size_t i = 0; i < count; i++) {
    uint64_t number = ++source->lines.number;
    if (known[i] != XH_NONE && is_in_chain(builder)
            ? !sample_add_level(builder, &builder->places.known.items[known[i]], number)
            : !take_line(source, lines[i]))
      return false;
  }
  return true;
}

static bool take_next(script_source *source) {
  xh_text text = {0};
  if (starts_with_frame(source))
    return take_chain(source);
  xh_next_line(&source->lines, &text);
  if (!is_cut_line(source, text))
    return take_line(source, text);
  drop_cut_sample(source, text);
  return true;
}

static int32_t script_read(void *state, const xh_feed *feed) {
  script_source *source = state;
  sample_builder *builder = &source->builder;
  builder->places.feed = feed;
  if (!source->has_begun)
    events_choose(&builder->events, feed);
  source->has_begun = true;
  source->needs_addresses |= !(feed->wanted & XH_FEED_CALLERS);
  if (!xh_read_lines(&source->lines, feed, XH_LINES_AT_ONCE))
    return XH_FAILED;
  const char *pause =
      source->lines.unread.bytes + xh_least(source->lines.unread.size, XH_LINES_AT_ONCE);
  places_limit_memory(&builder->places);
  while (source->lines.unread.bytes < pause)
    if (!take_next(source))
      return XH_FAILED;
  if (!source->lines.is_at_end || source->lines.unread.size)
    return XH_OK;
  return sample_end(builder) ? XH_DONE : XH_FAILED;
}

static void script_review(void *state, const xh_feed *feed, const xh_review *review) {
  const script_source *source = state;
  const place_table *places = &source->builder.places;
  events_review(&source->builder.events, feed, review->is_empty);
  if (source->repeat_lines)
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "a line with only a number says how often the next sample came");
  if (places->loose_count && !places->has_names)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "its call chains have offsets without their files; add dso to perf script's -F");
  if (places->assumed_count)
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "it has no mmap lines, so its addresses are taken for the binary's own");
  else if (places->unplaced_count && !places->mappings.count &&
           (source->needs_addresses || !places->has_names))
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "%s addresses lie in no known file; run perf script with --show-mmap-events",
                   xh_count_label(places->unplaced_count).text);
}

static void script_close(void *state) {
  script_source *source = state;
  xh_line_reader_deinit(&source->lines);
  sample_builder_deinit(&source->builder);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("perf-script", script_source, "the text that perf script prints"),
    .probe = script_probe,
    .open = script_open,
    .read = script_read,
    .close = script_close,
    .review = script_review,
};

XH_EXPORT(descriptor)
