#include "parser.h"

#include "members.h"

#include <inttypes.h>
#include <xhost/kit/strings.h>
#include <yajl/yajl_parse.h>

enum { PIECE_SIZE = 1 << 18, LONGEST_PIECE = 1 << 28, DEEPEST_NESTING = 10000 };

// Levels of nesting, counted from the list of events.
enum { IN_LIST = 0, IN_EVENT = 1, IN_ARGUMENTS = 2, ELSEWHERE = -1 };

struct parser {
  const xh_feed *feed;
  yajl_handle json;
  members found;
  uint8_t *piece;
  size_t piece_size;
  uint64_t offset;    // of the bytes that yajl is looking at
  uint64_t whole_end; // of the last whole event
  int depth;
  int list_depth; // 0 outside the list of events
  member next;    // what the next value is
  bool is_from_xhost;
  bool is_list_next;
  bool has_list;
  bool is_in_event;
  bool is_in_arguments;
  bool has_advanced;
};

static uint64_t position(const parser *reader) {
  return reader->offset + yajl_get_bytes_consumed(reader->json);
}

static int level(const parser *reader) {
  return reader->list_depth ? reader->depth - reader->list_depth : ELSEWHERE;
}

static int on_number(void *context, const char *text, size_t size) {
  parser *reader = context;
  reader->has_advanced = true;
  return reader->next == MEMBER_OTHER ||
         members_set(&reader->found, reader->next, (xh_text){text, size});
}

static int on_string(void *context, const unsigned char *text, size_t size) {
  return on_number(context, (const char *)text, size);
}

static int on_boolean(void *context, int value) {
  return !value || on_number(context, "true", strlen("true"));
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
  parser *reader = context;
  xh_text key = {(const char *)bytes, size};
  int at = level(reader);
  if (at == IN_EVENT) {
    reader->next = event_member(key);
    reader->is_in_arguments = reader->next == MEMBER_ARGUMENTS;
  } else if (at == IN_ARGUMENTS && reader->is_in_arguments) {
    reader->next = argument_member(key, reader->is_from_xhost);
  } else if (reader->depth == 1) {
    reader->is_list_next = size == strlen("traceEvents") && memcmp(bytes, "traceEvents", size) == 0;
  }
  return true;
}

static bool descend(parser *reader) {
  reader->next = MEMBER_OTHER;
  reader->has_advanced = true;
  return ++reader->depth <= DEEPEST_NESTING ||
         xh_feed_refuse(reader->feed, position(reader), "the JSON nests over %d deep",
                        DEEPEST_NESTING);
}

static int on_object(void *context) {
  parser *reader = context;
  if (level(reader) == IN_LIST) {
    members_begin(&reader->found, position(reader) - 1);
    reader->is_in_event = true;
  }
  return descend(reader);
}

static int on_array(void *context) {
  parser *reader = context;
  if (reader->depth == 0 ||
      (level(reader) == ELSEWHERE && reader->depth == 1 && reader->is_list_next)) {
    reader->list_depth = reader->depth + 1;
    reader->has_list = true;
    reader->whole_end = position(reader);
  }
  return descend(reader);
}

static int on_close(void *context) {
  parser *reader = context;
  int at = level(reader);
  reader->depth--;
  reader->next = MEMBER_OTHER;
  if (at == IN_LIST)
    reader->list_depth = 0;
  if (at != IN_EVENT)
    return true;
  bool was_event = reader->is_in_event;
  reader->is_in_event = reader->is_in_arguments = false;
  reader->whole_end = position(reader);
  return !was_event || members_end(&reader->found);
}

static const yajl_callbacks callbacks = {.yajl_boolean = on_boolean,
                                         .yajl_number = on_number,
                                         .yajl_string = on_string,
                                         .yajl_start_map = on_object,
                                         .yajl_map_key = on_key,
                                         .yajl_end_map = on_close,
                                         .yajl_start_array = on_array,
                                         .yajl_end_array = on_close};

static bool names_xhost_as_generator(const char *head) {
  const char *key = strstr(head, "\"generator\":");
  const char *value = key ? strchr(strchr(key, ':'), '"') : NULL;
  return value && strncmp(value, "\"xhost\"", strlen("\"xhost\"")) == 0;
}

parser *parser_create(const xh_feed *feed) {
  parser *reader = calloc(1, sizeof *reader);
  if (!reader)
    return NULL;
  reader->feed = reader->found.names.feed = feed;
  reader->is_from_xhost = names_xhost_as_generator((const char *)feed->probe->head);
  reader->json = yajl_alloc(&callbacks, NULL, reader);
  if (!reader->json) {
    parser_destroy(reader);
    return NULL;
  }
  // Names are passed on as bytes, whatever their encoding.
  yajl_config(reader->json, yajl_dont_validate_strings, 1);
  return reader;
}

static int32_t finish(parser *reader) {
  const members *found = &reader->found;
  if (!reader->has_list)
    return xh_feed_fail(reader->feed, XH_NO_PLACE,
                        "this JSON is no Chrome trace: it has no \"traceEvents\" list");
  if (!found->call_events)
    return xh_feed_fail(reader->feed, XH_NO_PLACE,
                        "the trace has no calls, which are events whose \"ph\" is B, E or X; it "
                        "has %" PRIu64 " other events",
                        found->other_events);
  labels_publish(&found->names);
  xh_feed_fact(reader->feed, "other-events", "%" PRIu64, found->other_events);
  return XH_DONE;
}

static int32_t finish_at_end(parser *reader) {
  // The format lets a bare list end after any event.
  bool is_open_list = reader->list_depth == 1 && reader->depth == 1;
  if (reader->depth && !is_open_list)
    reader->feed->repair(reader->feed, "cut_files", "files cut short, read to the last whole event",
                         1, reader->list_depth ? reader->whole_end : reader->offset);
  return finish(reader);
}

// Whether the input has only the given bytes from `at` in the current piece on. NUL is one of them.
static bool rest_is_only(parser *reader, size_t at, int64_t size, const char *allowed) {
  for (; size > 0; at = 0) {
    for (; at < (size_t)size; at++)
      if (!strchr(allowed, reader->piece[at]))
        return false;
    size = reader->feed->read(reader->feed, reader->piece, reader->piece_size);
  }
  return size == 0;
}

static int32_t finish_at_fault(parser *reader, size_t skipped, int64_t size) {
  size_t consumed = yajl_get_bytes_consumed(reader->json);
  // yajl stops either at the byte that is wrong or just behind it.
  size_t at = skipped + consumed - (consumed > 0);
  uint64_t place = reader->offset - skipped + at;
  // A writer that puts a comma after every event leaves one before the bracket.
  if (level(reader) == IN_LIST && reader->piece[at] == ']' &&
      rest_is_only(reader, at, size, "]} \t\r\n"))
    return finish(reader);
  // A crash can leave zeros where the end of the file was to be.
  if ((!reader->piece[at] || (at + 1 < (size_t)size && !reader->piece[at + 1])) &&
      rest_is_only(reader, at + 1, size, "")) {
    reader->offset = place;
    return finish_at_end(reader);
  }
  unsigned char *text = yajl_get_error(reader->json, 0, NULL, 0);
  const char *cause = text ? (const char *)text : "";
  xh_feed_report(reader->feed, XH_ERROR, place, "bad JSON: %.*s", (int)strcspn(cause, "\n"), cause);
  yajl_free_error(reader->json, text);
  return XH_FAILED;
}

// yajl scans a token from its start with every piece, so pieces must grow with a long one.
static bool fit_piece(parser *reader) {
  size_t size = reader->has_advanced || !reader->offset ? PIECE_SIZE : reader->piece_size * 2;
  if (size > LONGEST_PIECE)
    return xh_feed_refuse(reader->feed, reader->offset, "a JSON value is over %d MiB long",
                          LONGEST_PIECE >> 20);
  if (size != reader->piece_size) {
    free(reader->piece);
    reader->piece = xh_read_buffer(size);
  }
  reader->piece_size = size;
  reader->has_advanced = false;
  return reader->piece || xh_feed_no_memory(reader->feed);
}

static int32_t parse_piece(parser *reader) {
  if (!fit_piece(reader))
    return XH_FAILED;
  int64_t size = reader->feed->read(reader->feed, reader->piece, reader->piece_size);
  if (size <= 0)
    return size < 0 ? XH_FAILED : finish_at_end(reader);
  size_t skipped = reader->offset ? 0 : xh_byte_order_mark(reader->piece, (size_t)size);
  reader->offset += skipped;
  yajl_status status = yajl_parse(reader->json, reader->piece + skipped, (size_t)size - skipped);
  if (status != yajl_status_ok)
    return status == yajl_status_error ? finish_at_fault(reader, skipped, size) : XH_FAILED;
  reader->offset += (size_t)size - skipped;
  return XH_OK;
}

int32_t parser_advance(parser *reader, const event **events, size_t *count) {
  reader->found.events.count = 0;
  int32_t status = parse_piece(reader);
  *events = reader->found.events.items;
  *count = reader->found.events.count;
  return status;
}

void parser_destroy(parser *reader) {
  if (!reader)
    return;
  if (reader->json)
    yajl_free(reader->json);
  members_deinit(&reader->found);
  free(reader->piece);
  free(reader);
}
