#include "survey.h"

enum { LINES_TO_TRY = 8, SHORTEST_ADDRESS = 3 };

// Listings of symbols and other profiles have long hex numbers too.
static bool is_sampled_code(xh_text text, const script_line *line) {
  xh_text rest = line->code;
  if (take_word(&rest).size < SHORTEST_ADDRESS)
    return false;
  xh_text next = take_word(&rest);
  bool has_figure = take_decimal(&next, &(uint64_t){0});
  bool is_set_off = line->code.bytes > text.bytes;
  return line->kind == LINE_FRAME || (line->kind == LINE_SAMPLE && is_set_off && !has_figure);
}

static bool is_telling(xh_text text, const script_line *line) {
  xh_text record = line->code;
  if (line->kind == LINE_RECORD)
    return take_prefix(&record, "MMAP") || take_prefix(&record, "COMM");
  unsigned marks = line->head.fields & (HAS_THREAD | HAS_TIME | HAS_EVENT);
  return line->branches.size || __builtin_popcount(marks) >= 2 || is_sampled_code(text, line);
}

// A few other lines may come first, so that they are reported as what they are.
int32_t script_probe(const xh_probe *probe) {
  xh_text lines = xh_head_lines(probe);
  int good = 0, others = 0;
  script_line line;
  for (xh_text text; good + others < LINES_TO_TRY && xh_take_line(&lines, &text);) {
    const char *lone_cr = memchr(text.bytes, '\r', text.size); // `open` says what is wrong
    text = lone_cr ? text_between(text.bytes, lone_cr) : text;
    parse_line(text, good > 0, &line);
    if (is_telling(text, &line))
      good++;
    else if (line.kind == LINE_SAMPLE && !line.head.fields)
      others++;
  }
  return good == 0 || good < others ? XH_PROBE_NO
         : others                   ? XH_PROBE_MAYBE / 5
                                    : XH_PROBE_MAYBE + 10;
}

// "# event : name = cpu-clock:u, , id = ..." under --header. A name may have commas of its own.
static xh_text listed_event(xh_text comment) {
  comment = xh_without_indent(comment);
  if (!take_prefix(&comment, "# event : name = "))
    return (xh_text){0};
  xh_text rest = comment;
  xh_text name = take_through(&rest, ", ") ? text_between(comment.bytes, rest.bytes - 2) : comment;
  rest = name;
  return take_prefix(&rest, "dummy") ? (xh_text){0} : name;
}

bool look_ahead(xh_text lines, const xh_feed *feed, sample_shape *shape, event_table *events) {
  script_line line;
  for (xh_text text; xh_take_line(&lines, &text);) {
    if (text.size && *text.bytes == '\t' && shape->is_known)
      continue;
    xh_text listed = listed_event(text);
    if (listed.size && !events_find(events, feed, listed))
      return false;
    parse_line(text, expects_frame(shape), &line);
    if (line.kind != LINE_SAMPLE || (!line.head.fields && !line.code.size))
      continue;
    if (!shape->is_known)
      *shape = (sample_shape){true, line.code.size, line.head.fields};
    events->has_periods |= line.head.fields & HAS_PERIOD;
    if (line.head.fields & HAS_EVENT && !events_find(events, feed, line.head.event))
      return false;
  }
  if (shape->fields & HAS_EVENT)
    return true;
  // Then the header's list does not tell whose a sample is.
  bool has_periods = events->has_periods;
  events_deinit(events);
  *events = (event_table){.has_periods = has_periods};
  return events_find(events, feed, text_of(""));
}
