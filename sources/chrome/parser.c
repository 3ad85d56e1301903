#include "parser.h"

#include <xhost/formats/chrome.h>

// Levels of nesting, counted from the list of a section.
enum { ELSEWHERE = -1, IN_LIST, IN_ITEM, IN_MEMBER };

static int level(const struct parser *parser) {
  return parser->list_depth ? parser->json.depth - parser->list_depth : ELSEWHERE;
}

static inline int take_scalar(struct parser *parser, scalar kind, xh_text text) {
  parser->json.has_advanced = true;
  if (parser->is_in_arguments && !arguments_take_scalar(&parser->arguments, kind, text))
    return false;
  return parser->next == MEMBER_OTHER || kind < SCALAR_NUMBER ||
         members_set(&parser->found, parser->next, text);
}

static int on_null(void *json) { return take_scalar(json, SCALAR_NULL, (xh_text){"null", 4}); }

static int on_flag(void *json, int value) {
  return take_scalar(json, SCALAR_FLAG, value ? (xh_text){"true", 4} : (xh_text){"false", 5});
}

static int on_number(void *json, const char *text, size_t size) {
  return take_scalar(json, SCALAR_NUMBER, (xh_text){text, size});
}

static int on_string(void *json, const unsigned char *text, size_t size) {
  return take_scalar(json, SCALAR_STRING, (xh_text){(const char *)text, size});
}

static section section_of(const struct parser *parser, xh_text key) {
  return XH_TEXT_IS(key, "traceEvents")                                  ? SECTION_EVENTS
         : XH_TEXT_IS(key, "samples")                                    ? SECTION_SAMPLES
         : XH_TEXT_IS(key, "stackFrames") && parser->taker.wants_samples ? SECTION_FRAMES
                                                                         : SECTION_OTHER;
}

static int on_key(void *json, const unsigned char *bytes, size_t size) {
  struct parser *parser = json;
  xh_text key = {(const char *)bytes, size};
  int at = level(parser);
  if (at == IN_ITEM)
    parser->next = parser->outer = item_member(key);
  else if (at == IN_MEMBER)
    parser->next = inner_member(parser->outer, key);
  else if (at == IN_LIST)
    parser->frame_id = xh_hash_bytes(bytes, size);
  else if (parser->json.depth == 1)
    parser->next_section = section_of(parser, key);
  return !parser->is_in_arguments || arguments_take_key(&parser->arguments, key, at > IN_MEMBER);
}

static void open_section(struct parser *parser, section opened) {
  parser->section = opened;
  parser->list_depth = parser->json.depth;
  parser->has_events |= opened == SECTION_EVENTS;
  parser->whole_end = xh_json_position(&parser->json);
}

static int on_open(void *json, bool is_object) {
  struct parser *parser = json;
  int at = level(parser);
  parser->next = MEMBER_OTHER;
  if (parser->is_in_arguments) {
    arguments_open(&parser->arguments, is_object);
  } else if (at == IN_ITEM) {
    members_begin(&parser->found, xh_json_position(json) - 1);
    parser->is_in_item = is_object;
    parser->outer = MEMBER_OTHER;
  } else if (at == IN_MEMBER && is_object && parser->outer == MEMBER_ARGUMENTS) {
    parser->is_in_arguments = parser->arguments.wants_values || parser->arguments.is_from_xhost;
    if (parser->is_in_arguments)
      arguments_begin(&parser->arguments);
  } else if (parser->json.depth == 1 && !is_object) {
    open_section(parser, SECTION_EVENTS);
  } else if (parser->json.depth == 2 && at == ELSEWHERE && parser->next_section &&
             is_object == (parser->next_section == SECTION_FRAMES)) {
    open_section(parser, parser->next_section);
  }
  return true;
}

static bool end_item(struct parser *parser) {
  members *found = &parser->found;
  parser->whole_end = xh_json_position(&parser->json);
  if (!parser->is_in_item)
    return true;
  parser->is_in_item = false;
  if (parser->section == SECTION_FRAMES)
    found->numbers[MEMBER_ID] = (int64_t)parser->frame_id;
  return parser->taker.take(parser->taker.context, parser->section, found);
}

static int on_close(void *json, bool is_object) {
  struct parser *parser = json;
  int at = level(parser);
  parser->next = MEMBER_OTHER;
  if (at == IN_ITEM)
    return end_item(parser);
  if (at == IN_LIST)
    parser->list_depth = 0;
  else if (at == IN_MEMBER)
    parser->is_in_arguments = false;
  else if (parser->is_in_arguments)
    arguments_close(&parser->arguments, is_object);
  return true;
}

static bool begins_with(const xh_probe *probe, const char *opening) {
  return strncmp((const char *)probe->head, opening, strlen(opening)) == 0;
}

bool is_in_xhost_layout(const xh_probe *probe) {
  return begins_with(probe, XH_CHROME_OPENING "\n{\"ph\":");
}

bool is_in_llvm_xray_layout(const xh_probe *probe) {
  return begins_with(probe, XH_TRACE_EVENT_OPENING);
}

static bool names_xhost_as_generator(const char *head) {
  const char *key = strstr(head, "\"generator\":");
  const char *value = key ? strchr(strchr(key, ':'), '"') : NULL;
  return value && strncmp(value, "\"xhost\"", strlen("\"xhost\"")) == 0;
}

void parser_init(struct parser *parser, const xh_feed *feed, item_taker taker) {
  static const xh_json_handlers handlers = {on_null, on_flag, on_number, on_string,
                                            on_key,  on_open, on_close};
  parser->json = (xh_json){.feed = feed, .handlers = &handlers};
  parser->taker = taker;
  parser->found.wants_frames = taker.wants_samples;
  parser->found.names.feed = parser->found.threads.feed = feed;
  parser->arguments = (argument_reader){
      .found = &parser->found,
      .is_from_xhost = names_xhost_as_generator((const char *)feed->probe->head) ||
                       is_in_llvm_xray_layout(feed->probe),
      .wants_values = taker.wants_values};
}

int32_t parser_advance(struct parser *parser) {
  int32_t status = xh_json_advance(&parser->json);
  if (status != XH_JSON_FAULT || !parser->is_in_item || parser->section == SECTION_FRAMES)
    return status;
  if (parser->broken_items++ == 0)
    parser->first_broken_place = parser->json.fault_place;
  parser->is_in_item = parser->is_in_arguments = false;
  parser->next = MEMBER_OTHER;
  status = xh_json_skip_item(&parser->json, parser->found.place, parser->list_depth,
                             parser->section == SECTION_EVENTS ? "ph" : "sf");
  if (status == XH_DONE)
    parser->json.depth = 0; // whether the file is also cut cannot be told
  return status;
}

bool parser_finish(struct parser *parser, int32_t status) {
  const xh_json *json = &parser->json;
  const xh_feed *feed = json->feed;
  bool is_in_events = parser->list_depth && parser->section == SECTION_EVENTS;
  // The format lets a bare list end after any event.
  bool is_open_list = parser->list_depth == 1 && json->depth == 1;
  if (status == XH_FAILED)
    return false;
  if (status == XH_JSON_FAULT && (!parser->has_events || is_in_events || !json->depth))
    return xh_feed_refuse(feed, json->fault_place, "%s", json->fault);
  feed->repair(feed, "broken_events", "events skipped that are not JSON", parser->broken_items,
               parser->first_broken_place);
  if (status == XH_JSON_FAULT)
    feed->repair(feed, "broken_trailers", "files that are not JSON behind their events", 1,
                 json->fault_place);
  else if (json->depth && !is_open_list)
    xh_feed_cut_file(feed, parser->list_depth ? parser->whole_end : xh_json_position(json));
  return true;
}

void parser_deinit(struct parser *parser) {
  xh_json_deinit(&parser->json);
  members_deinit(&parser->found);
  arguments_deinit(&parser->arguments);
}
