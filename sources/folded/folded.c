// The source for folded stacks. Each line is one sample that stands for many.
#include "line.h"

#include <inttypes.h>
#include <xhost/kit/code_places.h>
#include <xhost/kit/memo.h>

enum { MOST_FRAMES = 1 << 20, BEFORE = 0, AFTER = 1 };

typedef struct level {
  uint32_t function;
  uint32_t end; // in its line
} level;

typedef struct folded_source {
  xh_line_reader lines;
  bool is_differential;
  uint32_t thread;
  uint64_t rounded_count;
  xh_memo functions;       // by name
  xh_text last_stack;      // empty at the start of each `read`
  XH_VECTOR(level) levels; // of that stack, outermost first
  XH_VECTOR(xh_frame) frames;
} folded_source;

// The format has no signature, so this claims a little less than a source that has one.
static int32_t folded_probe(const xh_probe *probe) {
  xh_text lines = xh_head_lines(probe);
  survey seen = survey_lines(lines);
  if (seen.stacks > seen.others)
    return seen.has_separator ? XH_PROBE_MAYBE - 1 : seen.others ? XH_PROBE_NO : XH_PROBE_MAYBE - 2;
  bool is_one_long_line = lines.size >= UINT16_MAX && seen.others == 1;
  return seen.has_separator && ((seen.stacks && seen.stacks == seen.others) || is_one_long_line)
             ? XH_PROBE_MAYBE / 5
             : XH_PROBE_NO;
}

static int32_t folded_open(void *state, const xh_feed *feed, xh_format *format) {
  folded_source *source = state;
  format->contents = XH_INPUT_SAMPLES;
  format->place_unit = XH_PLACE_LINE;
  format->flags = XH_FORMAT_NAMED_FRAMES | XH_FORMAT_NO_TIMES;
  survey seen = survey_lines(xh_head_lines(feed->probe));
  source->is_differential = seen.stacks && seen.differences == seen.stacks;
  if (source->is_differential) {
    xh_metric metric = {.size = sizeof metric, .name = "before", .unit = XH_UNIT_COUNT};
    feed->add_metric(feed, &metric);
    metric.name = "after";
    feed->lead_metric(feed, feed->add_metric(feed, &metric));
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "its lines end in two figures, which are the metrics before and after");
  }
  return XH_OK;
}

// 0 after a failure.
static uint32_t learn_name(folded_source *source, const xh_feed *feed, xh_text name) {
  uint32_t function;
  xh_memo_find(&source->functions, &name, 1, &function); // it may have come earlier in its batch
  if (function != XH_NONE)
    return function;
  function = name.size ? xh_function_named(feed, 0, name) : xh_nameless_function(feed, 0, NULL);
  if (!xh_memo_add(&source->functions, name, function))
    return xh_feed_no_memory(feed);
  return function;
}

static bool add_levels(folded_source *source, const xh_feed *feed, const xh_text *names,
                       size_t count) {
  uint32_t functions[XH_MEMO_BATCH];
  xh_memo_find(&source->functions, names, count, functions);
  if (source->levels.count + count > MOST_FRAMES)
    return xh_feed_refuse(feed, source->lines.number, "a stack has over %d frames", MOST_FRAMES);
  for (size_t i = 0; i < count; i++) {
    level added = {functions[i] == XH_NONE ? learn_name(source, feed, names[i]) : functions[i],
                   (uint32_t)(names[i].bytes + names[i].size - source->last_stack.bytes)};
    if (!added.function)
      return false;
    if (!XH_PUSH(source->levels, added))
      return xh_feed_no_memory(feed);
  }
  return true;
}

static size_t common_size(xh_text left, xh_text right) {
  size_t most = left.size < right.size ? left.size : right.size, size = 0;
  enum { STEP = 16 };
  while (size + STEP <= most && memcmp(left.bytes + size, right.bytes + size, STEP) == 0)
    size += STEP;
  while (size < most && left.bytes[size] == right.bytes[size])
    size++;
  return size;
}

// Such files are mostly sorted, so a stack begins with many frames of the one before.
static bool find_levels(folded_source *source, const xh_feed *feed, xh_text stack) {
  size_t common = common_size(stack, source->last_stack);
  source->last_stack = stack;
  while (source->levels.count && source->levels.items[source->levels.count - 1].end >= common)
    source->levels.count--;
  size_t start = source->levels.count ? source->levels.items[source->levels.count - 1].end + 1 : 0;
  xh_text names[XH_MEMO_BATCH];
  size_t count = 0;
  // A last separator begins no frame, but an empty stack is one.
  for (size_t end; start < stack.size || start == 0; start = end + 1) {
    const char *separator = memchr(stack.bytes + start, ';', stack.size - start);
    end = separator ? (size_t)(separator - stack.bytes) : stack.size;
    names[count++] = (xh_text){stack.bytes + start, end - start};
    if (count == XH_MEMO_BATCH && !add_levels(source, feed, names, count))
      return false;
    count %= XH_MEMO_BATCH;
  }
  return count == 0 || add_levels(source, feed, names, count);
}

static void add_sample(const folded_source *source, const xh_feed *feed, uint64_t count,
                       uint32_t metric) {
  xh_weight weight = {.amount = count, .metric = metric};
  xh_sample sample = {
      .thread = source->thread,
      .count = count,
      .weights = xh_array_of(&weight, source->is_differential, sizeof weight),
      .frames = xh_array_of(source->frames.items, source->levels.count, sizeof(xh_frame))};
  if (count)
    feed->add_samples(feed, xh_array_of(&sample, 1, sizeof sample));
}

static bool take_amount(folded_source *source, const xh_feed *feed, xh_text *line,
                        uint64_t *amount) {
  figure taken;
  if (!take_figure(line, &taken)) {
    xh_text end = {line->bytes + line->size - (size_t)xh_quoted_size(*line),
                   (size_t)xh_quoted_size(*line)};
    return xh_feed_refuse(feed, source->lines.number,
                          "a folded stack must end in a space and %s, but this ends in '%.*s'",
                          source->is_differential ? "two figures, as the first ones do"
                                                  : "a figure such as 120",
                          (int)end.size, end.bytes);
  }
  if (taken.is_too_large)
    return xh_feed_refuse(feed, source->lines.number, "the figure does not fit 64 bits");
  source->rounded_count += taken.was_rounded;
  *amount = taken.amount;
  return true;
}

static bool read_line(folded_source *source, const xh_feed *feed, xh_text line) {
  uint64_t amounts[2] = {0};
  if (!take_amount(source, feed, &line, &amounts[AFTER]) ||
      (source->is_differential && !take_amount(source, feed, &line, &amounts[BEFORE])) ||
      !find_levels(source, feed, line))
    return false;
  size_t depth = source->levels.count;
  if (!XH_EXTEND(source->frames, depth))
    return xh_feed_no_memory(feed);
  for (size_t i = 0; i < depth; i++)
    source->frames.items[depth - 1 - i].function = source->levels.items[i].function;
  add_sample(source, feed, amounts[BEFORE], BEFORE);
  add_sample(source, feed, amounts[AFTER], AFTER);
  return true;
}

static bool is_cut_line(const folded_source *source, xh_text line) {
  return source->lines.is_cut && !source->lines.unread.size && source->levels.count &&
         !take_figure(&line, &(figure){0});
}

static int32_t folded_read(void *state, const xh_feed *feed) {
  folded_source *source = state;
  if (!xh_read_lines(&source->lines, feed, XH_LINES_AT_ONCE))
    return XH_FAILED;
  source->thread = feed->thread(feed, 0, 0);
  source->last_stack = (xh_text){0};
  for (xh_text line; xh_next_line(&source->lines, &line);) {
    line = xh_without_indent(line);
    if (says_nothing(line))
      continue;
    if (is_cut_line(source, line))
      xh_feed_stray_bytes(feed, line.size, source->lines.number);
    else if (!read_line(source, feed, line))
      return XH_FAILED;
  }
  return source->lines.is_at_end ? XH_DONE : XH_OK;
}

static void folded_review(void *state, const xh_feed *feed, const xh_review *review) {
  const folded_source *source = state;
  (void)review;
  if (source->rounded_count)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "figures with decimals are rounded to whole numbers (%" PRIu64
                   " of them); multiply them first to keep their detail",
                   source->rounded_count);
}

static void folded_close(void *state) {
  folded_source *source = state;
  xh_line_reader_deinit(&source->lines);
  xh_memo_deinit(&source->functions);
  free(source->levels.items);
  free(source->frames.items);
}

static const xh_source descriptor = {
    .head =
        XH_SOURCE_HEAD("folded", folded_source, "folded stacks, as flame graph tools take them"),
    .probe = folded_probe,
    .open = folded_open,
    .read = folded_read,
    .close = folded_close,
    .review = folded_review,
};

XH_EXPORT(descriptor)
