/* Chrome's trace-event JSON. Its events may come in any order, so they are parsed to the end and
 * then passed on. Only what xhost or llvm-xray wrote is known to be in order, and streams. */
#include "calls.h"
#include "samples.h"

enum { PIECES_PER_READ = 64 };
enum { READ_AUTO, READ_CALLS, READ_SAMPLES };

typedef struct chrome_source {
  uint32_t choice; // READ_*
  bool reads_samples;
  bool is_parsed;
  struct parser *parser; // NULL before the first read
  call_reader calls;
  sample_reader samples;
  uint64_t left_out[ITEM_KINDS];
} chrome_source;

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\r\n"); }

static bool is_utf16(const xh_probe *probe) {
  return probe->head_size >= 4 &&
         (memcmp(probe->head, "\xff\xfe{", 4) == 0 || memcmp(probe->head, "\xff\xfe[", 4) == 0);
}

static int32_t chrome_probe(const xh_probe *probe) {
  if (probe->flags & XH_PROBE_DIRECTORY)
    return XH_PROBE_NO;
  const char *text =
      skip_blanks((const char *)probe->head + xh_byte_order_mark(probe->head, probe->head_size));
  if (*text != '{' && *text != '[')
    return is_utf16(probe) ? XH_PROBE_MAYBE : XH_PROBE_NO;
  if (strstr(text, *text == '{' ? "\"traceEvents\"" : "\"ph\""))
    return XH_PROBE_SURE;
  // The list may lie beyond the head. Any source that knows this JSON goes first.
  char second = *skip_blanks(text + 1);
  return second && strchr(*text == '{' ? "\"}" : "{]", second) ? XH_PROBE_MAYBE / 2 : XH_PROBE_NO;
}

static int32_t chrome_open(void *state, const xh_feed *feed, xh_format *format) {
  chrome_source *source = state;
  struct survey *survey = &source->samples.survey;
  if (is_utf16(feed->probe))
    return xh_feed_fail(feed, XH_NO_PLACE, "this JSON is in UTF-16; save it as UTF-8");
  format->contents = XH_INPUT_RECORDS;
  format->flags = XH_FORMAT_SIDE_BY_SIDE;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  if (source->choice != READ_CALLS && !survey_file(survey, feed, source->choice == READ_AUTO))
    return XH_FAILED;
  bool has_samples = survey->has_profile || survey->sample_names.texts.count;
  if (source->choice == READ_SAMPLES && !has_samples)
    return xh_feed_fail(
        feed, XH_NO_PLACE,
        "the trace has no samples: neither a \"samples\" list nor ProfileChunk events");
  source->reads_samples =
      has_samples && (source->choice == READ_SAMPLES || !survey->has_lasting_call);
  return !source->reads_samples || samples_open(&source->samples, feed, format) ? XH_OK : XH_FAILED;
}

static bool take_item(void *context, section where, members *found) {
  chrome_source *source = context;
  item_kind kind = kind_of(where, found);
  if (!source->reads_samples && (kind == ITEM_CALL || kind == ITEM_ASYNC || kind == ITEM_INSTANT))
    return calls_take(&source->calls, kind, found);
  if (source->reads_samples && (kind == ITEM_SAMPLE || kind == ITEM_FRAME || kind == ITEM_PROFILE))
    return samples_take(&source->samples, kind, found);
  if (kind == ITEM_NAME)
    return members_take_name(found);
  source->left_out[kind]++;
  return true;
}

static bool start(chrome_source *source, const xh_feed *feed) {
  if (!(source->parser = calloc(1, sizeof *source->parser)))
    return xh_feed_no_memory(feed);
  // A profile lies in the arguments of its events.
  parser_init(source->parser, feed,
              (item_taker){.take = take_item,
                           .context = source,
                           .wants_values = source->reads_samples || feed->wanted & XH_FEED_VALUES,
                           .wants_samples = source->reads_samples});
  source->samples.set.threads = &source->parser->found.threads;
  if (!(source->calls.slices = xh_slices_create(&source->parser->found.threads)))
    return false;
  source->calls.cuts_are_repairs = is_in_llvm_xray_layout(feed->probe);
  if (is_in_xhost_layout(feed->probe) || is_in_llvm_xray_layout(feed->probe))
    xh_slices_trust_order(source->calls.slices);
  return true;
}

static bool explain_lack_of_calls(const chrome_source *source, const xh_feed *feed) {
  const struct parser *parser = source->parser;
  if (parser->broken_items)
    return xh_feed_refuse(feed, parser->json.fault_place, "%s", parser->json.fault);
  if (!parser->has_events)
    return xh_feed_refuse(feed, XH_NO_PLACE,
                          "this JSON is no Chrome trace: it has no \"traceEvents\" list");
  return xh_feed_refuse(
      feed, XH_NO_PLACE,
      "the trace has no calls, which are events whose \"ph\" is B, E, X, b, e, S or F");
}

static int32_t parse_some(chrome_source *source, const xh_feed *feed) {
  xh_slices *slices = source->calls.slices;
  uint64_t enough = xh_slices_passed(slices) + XH_BATCH_SIZE;
  int32_t status = XH_OK;
  // The host may move each read to another processor, so even one without records does some work.
  for (int pieces = 0;
       status == XH_OK && xh_slices_passed(slices) < enough && pieces < PIECES_PER_READ; pieces++)
    status = parser_advance(source->parser);
  xh_slices_flush(slices);
  if (status == XH_OK)
    return XH_OK;
  if (!parser_finish(source->parser, status))
    return XH_FAILED;
  source->is_parsed = true;
  report_left_out(feed, source->left_out);
  bool is_ready = source->reads_samples       ? samples_finish(&source->samples)
                  : source->calls.call_events ? xh_slices_finish(slices)
                                              : explain_lack_of_calls(source, feed);
  return is_ready ? XH_OK : XH_FAILED;
}

static int32_t chrome_read(void *state, const xh_feed *feed) {
  chrome_source *source = state;
  if (!source->parser && !start(source, feed))
    return XH_FAILED;
  if (!source->is_parsed)
    return parse_some(source, feed);
  return source->reads_samples ? xh_pass_on_node_samples(&source->samples.set)
                               : xh_slices_pass_on(source->calls.slices);
}

static void chrome_close(void *state) {
  chrome_source *source = state;
  xh_slices_destroy(source->calls.slices);
  samples_deinit(&source->samples);
  if (source->parser)
    parser_deinit(source->parser);
  free(source->parser);
}

static const xh_option options[] = {
    {XH_OPTION("chrome-read", XH_CHOICE, chrome_source, choice), .values = "auto|calls|samples",
     .initial = "auto", .help = "what to read of a Chrome trace that has both"},
};

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("chrome", chrome_source, "Chrome trace-event JSON"),
    .probe = chrome_probe,
    .open = chrome_open,
    .read = chrome_read,
    .close = chrome_close,
    .options = XH_ARRAY(options),
};

XH_EXPORT(descriptor)
