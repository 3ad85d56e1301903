// The fdr-dump command: prints the records of FDR logs as they are stored, in llvm-xray's layout.
#include "host/services.h"
#include "input/file.h"
#include "xray/fdr_buffers.h"

#include <inttypes.h>
#include <xhost/kit/feed.h>
#include <xhost/xhost.h>

typedef struct fdr_dump {
  uint32_t verify;
} fdr_dump;

// One input. The FDR parser reads through a feed, so this has the little of one that it uses.
typedef struct dumped_log {
  xh_feed feed;
  const xh_host *host;
  const char *name;
  input_file *file;
  bool is_verified;
  bool is_strict; // damage fails the run
  bool has_failed;
  uint64_t repairs;
  fdr_cursor cursor;
} dumped_log;

static void report(const xh_feed *feed, uint32_t level, uint64_t place, const char *message) {
  dumped_log *log = (dumped_log *)feed;
  if (log->has_failed)
    return;
  log->has_failed = level == XH_ERROR;
  if (place == XH_NO_PLACE)
    xh_report(log->host, level, "%s: %s", log->name, message);
  else
    xh_report(log->host, level, "%s: offset %" PRIu64 ": %s", log->name, place, message);
}

static void repair(const xh_feed *feed, const char *name, const char *description, uint64_t count,
                   uint64_t place) {
  enum { MOST_WARNINGS = 10 };
  dumped_log *log = (dumped_log *)feed;
  (void)name;
  if (log->repairs++ < MOST_WARNINGS)
    xh_feed_report(feed, XH_WARNING, place, "%s (%" PRIu64 ")", description, count);
}

static int64_t checked(const xh_feed *feed, int64_t result, const failure *error) {
  if (result < 0)
    report(feed, XH_ERROR, XH_NO_PLACE, error->text);
  return result;
}

static int64_t read_at(const xh_feed *feed, uint64_t offset, void *buffer, uint64_t size) {
  failure error = {0};
  input_file *file = ((const dumped_log *)feed)->file;
  return checked(feed, input_file_read_at(file, offset, buffer, size, &error), &error);
}

static int64_t length(const xh_feed *feed) {
  failure error = {0};
  return checked(feed, input_file_length(((const dumped_log *)feed)->file, &error), &error);
}

// Raw as in llvm-xray, unless the bytes could drive a terminal.
static void put_payload(xh_output *out, const fdr_record *record) {
  xh_printf(out, "size = %" PRIu32 ", data = '", record->payload_size);
  for (uint32_t at = 0; at < record->payload_size; at++) {
    uint8_t byte = record->payload[at];
    if (out->flags & XH_OUTPUT_TERMINAL && (byte < ' ' || byte > '~'))
      xh_printf(out, "\\x%02x", byte);
    else
      xh_put_char(out, (char)byte);
  }
  xh_put_char(out, '\'');
}

static void put_function(xh_output *out, const fdr_record *record) {
  static const char *const kinds[] = {"<Function Enter: #", "<Function Exit: #",
                                      "<Function Tail Exit: #", "<Function Enter With Arg: #"};
  xh_put(out, kinds[record->function_kind]);
  xh_put_unsigned(out, record->id);
  xh_put(out, " delta = +");
  xh_put_signed(out, record->delta);
  xh_put_char(out, '>');
}

static void put_event(xh_output *out, const fdr_record *record, unsigned version) {
  if (record->kind == FDR_TYPED_EVENT)
    xh_printf(out, "<Typed Event: delta = +%" PRId64 ", type = %u, ", record->delta,
              record->event_type);
  else if (version < 5)
    xh_printf(out, "<Custom Event: tsc = %" PRIu64 ", cpu = %u, ", record->value, record->cpu);
  else
    xh_printf(out, "<Custom Event: delta = +%" PRId64 ", ", record->delta);
  put_payload(out, record);
  // llvm-xray leaves a typed event unclosed.
  if (record->kind == FDR_CUSTOM_EVENT)
    xh_put_char(out, '>');
}

static void put_record(xh_output *out, const fdr_record *record, unsigned version) {
  uint64_t value = record->value;
  if (record->kind == FDR_FUNCTION)
    put_function(out, record);
  else if (record->kind == FDR_EXTENTS)
    xh_printf(out, "<Buffer: size = %" PRIu64 " bytes>", value);
  else if (record->kind == FDR_NEW_BUFFER)
    xh_printf(out, "<Thread ID: %" PRId32 ">", (int32_t)record->id);
  else if (record->kind == FDR_WALL_TIME)
    xh_printf(out, "<Wall Time: seconds = %" PRIu64 ".%06" PRIu32 ">", value, record->microseconds);
  else if (record->kind == FDR_PROCESS)
    xh_printf(out, "<PID: %" PRId32 ">", (int32_t)record->id);
  else if (record->kind == FDR_CPU)
    xh_printf(out, "<CPU: id = %u, tsc = %" PRIu64 ">", record->cpu, value);
  else if (record->kind == FDR_WRAP)
    xh_printf(out, "<TSC Wrap: base = %" PRIu64 ">", value);
  else if (record->kind == FDR_ARGUMENT)
    xh_printf(out, "<Call Argument: data = %" PRIu64 " (hex = 0x%" PRIx64 ")>", value, value);
  else if (record->kind == FDR_END_OF_BUFFER)
    xh_put(out, "<End of Buffer>");
  else
    put_event(out, record, version);
  xh_put_char(out, '\n');
}

// What goes before a record to show the structure of its buffer.
static const char *outline(fdr_kind previous, fdr_kind kind) {
  bool follows_clock = previous == FDR_CPU || previous == FDR_WRAP;
  switch (kind) {
  case FDR_NEW_BUFFER:
    return "\n[New Block]\nPreamble: \n";
  case FDR_CPU:
    if (previous == FDR_WALL_TIME || previous == FDR_PROCESS)
      return "\nBody:\n ";
    return previous == FDR_FUNCTION ? "\nMetadata:  " : " ";
  case FDR_WRAP:
    return previous == FDR_FUNCTION ? "\nMetadata: " : " ";
  case FDR_FUNCTION:
    return follows_clock ? "\n-  " : "-  ";
  case FDR_CUSTOM_EVENT:
  case FDR_TYPED_EVENT:
    return follows_clock ? "\n*  " : "*  ";
  case FDR_ARGUMENT:
    return " : ";
  case FDR_END_OF_BUFFER:
    return " *** ";
  default:
    return "";
  }
}

static void dump_buffer(dumped_log *log, const fdr_buffer *buffer, xh_output *out) {
  fdr_cursor *cursor = &log->cursor;
  fdr_cursor_enter(cursor, buffer);
  fdr_record record;
  fdr_step step;
  for (fdr_kind previous = FDR_NOTHING; (step = fdr_cursor_next(cursor, &record)) == FDR_GOT_RECORD;
       previous = record.kind) {
    if (log->is_verified && !fdr_may_follow(previous, record.kind)) {
      xh_feed_report(&log->feed, XH_ERROR, record.place, "%s cannot follow %s",
                     fdr_kind_name(record.kind), fdr_kind_name(previous));
      return;
    }
    if (log->is_verified && record.kind == FDR_EXTENTS)
      continue;
    if (log->is_verified)
      xh_put(out, outline(previous, record.kind));
    put_record(out, &record, cursor->header.version);
  }
  fdr_buffer_count_loss(buffer, cursor, step);
}

static int compare_threads(const void *left_item, const void *right_item) {
  const fdr_buffer *left = left_item, *right = right_item;
  if (left->process_id != right->process_id)
    return XH_COMPARE(left->process_id, right->process_id);
  if (left->thread_id != right->thread_id)
    return XH_COMPARE(left->thread_id, right->thread_id);
  return XH_COMPARE(left->start, right->start);
}

static void dump_log(dumped_log *log, xh_output *out) {
  xray_header *header = &log->cursor.header;
  if (!xray_header_parse(input_file_probe(log->file), header) || header->type != XRAY_TYPE_FDR) {
    report(&log->feed, XH_ERROR, XH_NO_PLACE,
           "this is no FDR log; `xhost convert` prints the records of other traces");
    return;
  }
  fdr_buffers buffers = {0};
  if (fdr_buffers_find(&buffers, &log->cursor) && log->is_verified)
    XH_SORT(buffers, compare_threads);
  for (size_t i = 0; i < buffers.count && !log->has_failed && !(out->flags & XH_OUTPUT_BROKEN); i++)
    dump_buffer(log, &buffers.items[i], out);
  free(buffers.items);
  if (input_file_was_cut(log->file))
    report(&log->feed, log->is_strict ? XH_ERROR : XH_WARNING, XH_NO_PLACE,
           "the compressed data is cut short");
  if (log->is_strict && log->repairs)
    report(&log->feed, XH_ERROR, XH_NO_PLACE, "the log is damaged");
}

static int32_t dump_input(const fdr_dump *dump, const xh_host *host, const char *path) {
  failure error = {0};
  dumped_log log = {.feed = {.size = sizeof(xh_feed),
                             .read_at = read_at,
                             .length = length,
                             .report = report,
                             .repair = repair},
                    .host = host,
                    .name = input_name(path),
                    .file = input_file_open(path, &error),
                    .is_verified = dump->verify,
                    .is_strict = dump->verify || view_of(host)->owner->options->strict,
                    .cursor.feed = &log.feed};
  if (!log.file)
    return xh_fail(host, "%s: %s", log.name, error.text);
  dump_log(&log, xh_primary_output(host));
  byte_window_deinit(&log.cursor.window);
  input_file_close(log.file);
  return log.has_failed ? XH_FAILED : XH_OK;
}

static int32_t dump_inputs(void *state, const xh_host *host) {
  xh_array paths = xh_compare(host)->inputs(host);
  XH_EACH (xh_string, path, paths) {
    if (dump_input(state, host, *path) != XH_OK)
      return XH_FAILED;
  }
  return XH_OK;
}

static const xh_option options[] = {
    {XH_OPTION("verify", XH_FLAG, fdr_dump, verify),
     .help = "check the order of the records, fail on any damage, and outline each buffer"},
};

const xh_plugin fdr_dump_command = {
    .head = XH_PLUGIN_HEAD("fdr-dump", fdr_dump, "the records of an XRay FDR log, as stored"),
    .topic = XH_TOPIC_FILES,
    .description = "Prints one line for each record, in file order, with buffer headers and time "
                   "deltas. To see records with threads, times and names, use convert.",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SEPARATE_INPUTS,
    .finish = dump_inputs,
};
