// The source for XRay traces in YAML, as `convert -f yaml` writes them.
#include "base/limits.h"
#include "xray/ids.h"
#include "xray/yaml_outline.h"
#include "xray/yaml_record.h"

#include <inttypes.h>
#include <xhost/kit/feed.h>

// libyaml holds a whole scalar in memory. This leaves room for the largest payload, all escaped.
#define MAX_RECORD_BYTES (5 * (uint64_t)MAX_DETAIL_BYTES)

typedef struct yaml_source {
  const xh_feed *feed;
  yaml_events events;
  failure error;
  bool has_late_header; // so the input is read twice
  uint64_t offset;
  uint64_t record_offset; // how far the input had been read at the last record
  uint64_t whole_lines;   // that have been read
  unsigned char last_byte;
  bool was_short; // the last read
  bool is_exhausted;
  uint32_t seen_sections;
  bool is_in_records;
  yaml_header header;
  yaml_record record;
  xray_ids ids;
  uint32_t thread; // of the last record, whose ids follow; XH_NONE at first
  int64_t process_id;
  int64_t thread_id;
} yaml_source;

static void note_text(yaml_source *source, const unsigned char *text, size_t size) {
  for (size_t at = 0; at < size; at++)
    source->whole_lines += text[at] == '\n';
  source->offset += size;
  source->last_byte = size ? text[size - 1] : source->last_byte;
}

static int read_text(void *state, unsigned char *buffer, size_t size, size_t *size_read) {
  yaml_source *source = state;
  const xh_feed *feed = source->feed;
  if (source->offset - source->record_offset > MAX_RECORD_BYTES)
    return fail(&source->error, "a record is longer than the limit of %d MiB",
                (int)(MAX_RECORD_BYTES >> 20));
  int64_t got = source->has_late_header ? feed->read_at(feed, source->offset, buffer, size)
                                        : feed->read_some(feed, buffer, size);
  *size_read = got > 0 ? (size_t)got : 0;
  source->was_short = *size_read < size;
  source->is_exhausted = got == 0;
  note_text(source, buffer, *size_read);
  return got >= 0;
}

static bool start_parsing(yaml_source *source) {
  yaml_events *events = &source->events;
  yaml_events_deinit(events);
  source->offset = source->record_offset = source->whole_lines = 0;
  source->seen_sections = 0;
  return yaml_events_init(events, read_text, source, &source->error) &&
         yaml_next_document(events) &&
         yaml_events_expect(events, YAML_MAPPING_START_EVENT, "'header:' and 'records:'");
}

static bool expect_end(yaml_events *events) {
  return yaml_next_document(events) &&
         (events->event.type == YAML_STREAM_END_EVENT ||
          fail(events->error,
               "a second YAML document starts here; give each as a file of its own"));
}

// Reads up to the first record, or to the end of the input.
static bool read_sections(yaml_source *source) {
  yaml_events *events = &source->events;
  for (uint32_t key; yaml_next_member(events, yaml_sections, &source->seen_sections, &key);) {
    if (key == XH_NONE)
      return expect_end(events);
    if (key == YAML_HEADER && !yaml_header_parse(events, &source->header))
      break;
    bool is_empty = events->event.type == YAML_SCALAR_EVENT && !*yaml_events_text(events);
    if (key == YAML_RECORDS && !is_empty) {
      source->is_in_records = true;
      return yaml_events_expect(events, YAML_SEQUENCE_START_EVENT, "a list of records");
    }
  }
  return false;
}

// Afterwards either `record` is new, or `is_in_records` is false and all has been read.
static bool next_record(yaml_source *source) {
  yaml_events *events = &source->events;
  source->record_offset = source->offset;
  if (!yaml_events_next(events))
    return false;
  if (events->event.type != YAML_SEQUENCE_END_EVENT)
    return yaml_record_parse(events, &source->record);
  source->is_in_records = false;
  return read_sections(source);
}

static bool read_header(yaml_source *source) {
  if (!start_parsing(source) || !read_sections(source))
    return false;
  if (!source->has_late_header)
    return true;
  while (source->is_in_records)
    if (!next_record(source))
      return false;
  return start_parsing(source) && read_sections(source);
}

static int32_t yaml_open(void *state, const xh_feed *feed, xh_format *format) {
  yaml_source *source = state;
  bool is_quoted;
  source->feed = feed;
  source->thread = XH_NONE;
  source->header.xray.version = 1;
  source->has_late_header = yaml_first_section(feed->probe, &is_quoted) == YAML_RECORDS;
  format->place_unit = XH_PLACE_LINE;
  if (!read_header(source))
    return xh_feed_fail(feed, yaml_events_line(&source->events), "%s", source->error.text);
  xray_header_describe(&source->header.xray, feed, format);
  format->flags = (format->flags & ~source->header.missing_traits) | XH_FORMAT_SIDE_BY_SIDE;
  format->place_unit = XH_PLACE_LINE;
  return XH_OK;
}

// Without names, writers put "7" or "#7" in place of one.
static const char *name_of(const yaml_record *record) {
  if (record->name.count == 0)
    return NULL;
  const char *name = record->name.items, *digits = name + (*name == '#');
  char *end;
  bool is_id = strtoll(digits, &end, 10) == record->function_id && end != digits && !*end;
  return is_id ? NULL : name;
}

static uint32_t thread_of(yaml_source *source, const yaml_record *record) {
  if (source->thread == XH_NONE || record->thread_id != source->thread_id ||
      record->process_id != source->process_id)
    source->thread = source->feed->thread(source->feed, record->process_id, record->thread_id);
  source->process_id = record->process_id;
  source->thread_id = record->thread_id;
  return source->thread;
}

// A file that holds a time window of a trace says so, as a recording of just that time would.
static void count_cut(const xh_feed *feed, const xh_record *record) {
  if (xh_is_entry(record))
    feed->repair(feed, "supplied_entries", "exits without an entry were given one", 1,
                 record->place);
  else
    feed->repair(feed, "open_calls", "calls still open at the end", 1, record->place);
}

static bool pass_record(yaml_source *source) {
  const xh_feed *feed = source->feed;
  const yaml_record *parsed = &source->record;
  xh_record record = {.time = parsed->time,
                      .place = parsed->line,
                      .thread = thread_of(source, parsed),
                      .cpu = (uint16_t)parsed->cpu,
                      .kind = (uint8_t)parsed->kind};
  if (parsed->thread_name)
    feed->name_thread(feed, record.thread, parsed->thread_name);
  if (parsed->process_name)
    feed->name_process(feed, parsed->process_id, parsed->process_name);
  bool is_event = !xh_is_entry(&record) && !xh_is_exit(&record);
  if (!is_event) {
    record.function =
        xray_ids_look_up(&source->ids, feed, (int32_t)parsed->function_id, name_of(parsed));
    record.flags = parsed->flags & (xh_is_entry(&record) ? XH_CALL_CLIPPED : UINT8_MAX);
  }
  if (record.flags & XH_CALL_CLIPPED)
    count_cut(feed, &record);
  if (is_event || parsed->data.count || parsed->arguments.count || parsed->values.count) {
    xh_detail detail = {.arguments = XH_VIEW(parsed->arguments),
                        .data = (const uint8_t *)parsed->data.items,
                        .data_size = (uint32_t)parsed->data.count,
                        .event_type =
                            record.kind == XH_RECORD_TYPED_EVENT ? (uint32_t)parsed->type : 0,
                        .values = XH_VIEW(parsed->values)};
    record.detail = feed->add_detail(feed, &detail, sizeof detail);
  }
  return xh_feed_record(feed, &record);
}

// After a failure: the file is cut if that lies past its last line end, and in no whole record.
static int32_t end_early(yaml_source *source) {
  uint64_t line = yaml_events_line(&source->events);
  bool is_whole = source->last_byte == '}' && source->events.parser.error == YAML_NO_ERROR;
  if (!source->is_exhausted || line <= source->whole_lines || is_whole)
    return xh_feed_fail(source->feed, line, "%s", source->error.text);
  xh_feed_cut_file(source->feed, source->whole_lines + (source->last_byte != '\n'));
  return XH_DONE;
}

// libyaml looks one line ahead. Records must not lie in the batch while it waits for a slow pipe.
static bool may_wait_for_text(const yaml_source *source) {
  return source->was_short && !source->is_exhausted &&
         source->record.line + 1 >= source->whole_lines;
}

static int32_t yaml_read(void *state, const xh_feed *feed) {
  enum { BATCH_BYTES = 1 << 20 };
  yaml_source *source = state;
  source->feed = feed;
  uint64_t start = source->offset;
  for (uint32_t count = 0;
       source->is_in_records && count < XH_BATCH_SIZE && source->offset - start < BATCH_BYTES;
       count++) {
    if (!next_record(source))
      return end_early(source);
    if (source->is_in_records && !pass_record(source))
      return XH_FAILED;
    if (may_wait_for_text(source))
      break;
  }
  return source->is_in_records ? XH_OK : XH_DONE;
}

static void yaml_close(void *state) {
  yaml_source *source = state;
  yaml_events_deinit(&source->events);
  yaml_record_deinit(&source->record);
  xray_ids_deinit(&source->ids);
}

const xh_source xray_yaml_source = {
    .head = XH_SOURCE_HEAD("xray-yaml", yaml_source, "XRay traces in YAML"),
    .probe = yaml_probe,
    .open = yaml_open,
    .read = yaml_read,
    .close = yaml_close,
};
