#include <inttypes.h>
#include <xhost/formats/marks.h>
#include <xhost/formats/slice_facts.h>

void xh_slice_facts_clear(xh_slice_facts *facts) {
  facts->flags = facts->ordinal = facts->event_type = 0;
  facts->data.count = facts->arguments.count = 0;
  xh_value_list_clear(&facts->values);
}

static uint64_t number_of(xh_text digits) {
  uint64_t number = 0;
  for (size_t i = 0; i < digits.size; i++)
    number = number * 10 + (digits.bytes[i] & 0xf);
  return number;
}

static int hex_digit(char digit) { return (digit & 0xf) + (digit > '9' ? 9 : 0); }

static bool take_data(xh_slice_facts *facts, xh_text text, bool is_hex) {
  size_t size = is_hex ? text.size / 2 : text.size;
  if (!XH_RESERVE(facts->data, size))
    return false;
  for (size_t i = 0; i < size; i++)
    facts->data.items[i] =
        (char)(is_hex ? hex_digit(text.bytes[2 * i]) << 4 | hex_digit(text.bytes[2 * i + 1])
                      : text.bytes[i]);
  facts->data.count = size;
  return true;
}

bool xh_slice_facts_take(xh_slice_facts *facts, const char *key, xh_text text) {
  if (strcmp(key, "arguments") == 0)
    return XH_PUSH(facts->arguments, number_of(text));
  if (strcmp(key, "data") == 0 || strcmp(key, "hex") == 0)
    return take_data(facts, text, *key == 'h');
  if (strcmp(key, "namesake") == 0)
    facts->ordinal = (uint32_t)number_of(text);
  if (strcmp(key, "type") == 0)
    facts->event_type = (uint32_t)number_of(text);
  XH_EACH (xh_mark, mark, xh_record_marks())
    if (strcmp(key, mark->word) == 0 && XH_TEXT_IS(text, "true"))
      facts->flags |= mark->flag;
  return true;
}

bool xh_slice_facts_attach(xh_slice_facts *facts, xh_slices *slices, xh_text name,
                           xh_slice_mark *mark) {
  xh_slice_detail detail = {.values = xh_value_list_packed(&facts->values),
                            .data = {facts->data.items, facts->data.count},
                            .arguments = XH_VIEW(facts->arguments),
                            .event_type = facts->event_type};
  mark->flags = facts->flags & 0xf;
  if (mark->kind == XH_SLICE_INSTANT) {
    detail.is_typed = XH_TEXT_IS(name, "typed event");
    if (!detail.is_typed && !XH_TEXT_IS(name, "custom event"))
      detail.data = name;
  }
  bool is_empty =
      detail.values.bytes && !detail.values.size && !detail.data.size && !detail.arguments.count;
  return (is_empty && mark->kind != XH_SLICE_INSTANT) || xh_slices_keep(slices, &detail, mark);
}

void xh_slice_facts_deinit(xh_slice_facts *facts) {
  free(facts->data.items);
  free(facts->arguments.items);
  xh_value_list_deinit(&facts->values);
}

void xh_report_left_out(const xh_feed *feed, const char *const *kinds, const uint64_t *counts,
                        size_t kind_count, const char *advice) {
  xh_buffer buffer;
  xh_output *list = xh_buffer_init(&buffer);
  uint64_t total = 0;
  for (size_t kind = 0; kind < kind_count; total += counts[kind++])
    if (counts[kind])
      xh_printf(list, "%s%s (%" PRIu64 ")", total ? ", " : "", kinds[kind], counts[kind]);
  if (total)
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE, "left out: %s%s", xh_buffer_text(&buffer).bytes,
                   advice);
  xh_feed_fact(feed, "other-events", "%" PRIu64, total);
  xh_buffer_deinit(&buffer);
}

// How `uftrace dump` and the uftrace source name the time that a thread was switched out.
static bool is_off_cpu(const char *name) {
  return strcmp(name, "linux:schedule") == 0 || strcmp(name, "linux:schedule (pre-empted)") == 0;
}

uint32_t xh_slice_function(const xh_feed *feed, const char *name, uint32_t ordinal) {
  xh_function named = {.size = sizeof named,
                       .flags = is_off_cpu(name) ? XH_FUNCTION_OFF_CPU : 0,
                       .ordinal = ordinal,
                       .symbol = *name ? name : "(unnamed)"};
  return feed->named_function(feed, &named, NULL);
}
