/* The JSON of a V8 profile. */
#include <xhost/formats/json.h>
#include <xhost/formats/v8_profile.h>

enum { MICROSECOND_DIGITS = 3, DEEPEST_PART = 6 };

typedef enum part {
  OTHER,
  PROFILE,
  START_TIME,
  END_TIME,
  SAMPLES,
  SAMPLE,
  DELTAS,
  DELTA,
  NODES,
  NODE,
  ID,
  PARENT,
  CHILDREN,
  CHILD,
  CALL_FRAME,
  NAME,
  URL,
  LINE,
  COLUMN
} part;

// What lies where. The items of an array have no key.
static const struct {
  part within;
  part member;
  const char *key;
} layout[] = {
    {SAMPLES, SAMPLE, ""},
    {DELTAS, DELTA, ""},
    {NODES, NODE, ""},
    {CHILDREN, CHILD, ""},
    {NODE, ID, "id"},
    {NODE, PARENT, "parent"},
    {NODE, CHILDREN, "children"},
    {NODE, CALL_FRAME, "callFrame"},
    {CALL_FRAME, NAME, "functionName"},
    {CALL_FRAME, URL, "url"},
    {CALL_FRAME, LINE, "lineNumber"},
    {CALL_FRAME, COLUMN, "columnNumber"},
    {PROFILE, PROFILE, "cpuProfile"},
    {PROFILE, PROFILE, "profile"},
    {PROFILE, NODES, "nodes"},
    {PROFILE, SAMPLES, "samples"},
    {PROFILE, DELTAS, "timeDeltas"},
    {PROFILE, START_TIME, "startTime"},
    {PROFILE, END_TIME, "endTime"},
};

typedef XH_VECTOR(char) text_buffer;

typedef struct v8_reader {
  xh_json json;
  xh_v8_profile *profile;
  uint64_t place;              // of the event, or XH_NO_PLACE in a file of its own
  part open[DEEPEST_PART + 1]; // by depth
  part next;
  // The node being read:
  uint32_t node;
  uint32_t parent;
  XH_VECTOR(uint32_t) children;
  text_buffer name;
  text_buffer url;
  xh_node_function function;
} v8_reader;

static part open_at(const v8_reader *reader, int depth) {
  return depth <= DEEPEST_PART ? reader->open[depth] : OTHER;
}

static part member_of(part within, xh_text key) {
  for (size_t i = 0; within != OTHER && i < sizeof layout / sizeof *layout; i++)
    if (layout[i].within == within && strlen(layout[i].key) == key.size &&
        memcmp(layout[i].key, key.bytes, key.size) == 0)
      return layout[i].member;
  return OTHER;
}

static uint64_t place_of(const v8_reader *reader) {
  return reader->place == XH_NO_PLACE ? xh_json_position(&reader->json) : reader->place;
}

static bool take_node_id(v8_reader *reader, int64_t id) {
  uint32_t node = xh_node_of(reader->profile->set, reader->profile->tree, (uint64_t)id);
  if (node == XH_NONE)
    return false;
  if (reader->next == SAMPLE)
    return xh_stash_append(&reader->profile->nodes, &node, sizeof node);
  if (reader->next == CHILD)
    return XH_PUSH(reader->children, node) || xh_feed_no_memory(reader->json.feed);
  *(reader->next == ID ? &reader->node : &reader->parent) = node;
  return true;
}

static bool take_text(v8_reader *reader, text_buffer *buffer, const char *text, size_t size) {
  if (!XH_RESERVE(*buffer, size + 1))
    return xh_feed_no_memory(reader->json.feed);
  memcpy(buffer->items, text, size);
  buffer->count = size;
  return true;
}

static int on_number(void *json, const char *text, size_t size) {
  v8_reader *reader = json;
  part next = reader->next;
  reader->json.has_advanced = true;
  if (next == OTHER)
    return true;
  if (next == NAME || next == URL)
    return take_text(reader, next == NAME ? &reader->name : &reader->url, text, size);
  int64_t number;
  bool is_time = next == DELTA || next == START_TIME || next == END_TIME;
  if (!xh_json_decimal((xh_text){text, size}, is_time ? MICROSECOND_DIGITS : 0, &number))
    return xh_feed_refuse(reader->json.feed, place_of(reader),
                          "the profile has \"%.*s\" in place of %s", size < 40 ? (int)size : 40,
                          text,
                          is_time ? "a number of microseconds below 9.2e15" : "a whole number");
  if (next == DELTA)
    return xh_stash_append(&reader->profile->deltas, &number, sizeof number);
  if (is_time)
    *(next == START_TIME ? &reader->profile->start_time : &reader->profile->end_time) = number;
  else if (next == LINE || next == COLUMN) // V8 counts from 0, and has -1 for none
    *(next == LINE ? &reader->function.line : &reader->function.column) =
        number < 0 ? 0 : (uint32_t)number + 1;
  else if (next == SAMPLE || next == CHILD || next == ID || next == PARENT)
    return take_node_id(reader, number);
  return true;
}

static int on_string(void *json, const unsigned char *text, size_t size) {
  return on_number(json, (const char *)text, size);
}

// Skipping an item would pair the other samples with wrong times.
static int on_word(v8_reader *reader, const char *word) {
  return (reader->next != SAMPLE && reader->next != DELTA) || on_number(reader, word, strlen(word));
}

static int on_null(void *json) { return on_word(json, "null"); }
static int on_flag(void *json, int value) { return on_word(json, value ? "true" : "false"); }

static int on_key(void *json, const unsigned char *text, size_t size) {
  v8_reader *reader = json;
  reader->next =
      member_of(open_at(reader, reader->json.depth), (xh_text){(const char *)text, size});
  return true;
}

static int on_open(void *json, bool is_object) {
  v8_reader *reader = json;
  if (!on_word(reader, is_object ? "{" : "["))
    return false;
  if (reader->next == NODE) {
    reader->node = reader->parent = XH_NONE;
    reader->children.count = reader->name.count = reader->url.count = 0;
    reader->function = (xh_node_function){0};
  }
  if (reader->json.depth <= DEEPEST_PART)
    reader->open[reader->json.depth] = reader->next;
  reader->next = member_of(open_at(reader, reader->json.depth), (xh_text){"", 0});
  return true;
}

static bool end_node(v8_reader *reader) {
  xh_node_samples *set = reader->profile->set;
  if (reader->node == XH_NONE)
    return xh_feed_refuse(reader->json.feed, place_of(reader),
                          "a node of the profile has no \"id\"");
  if (reader->parent != XH_NONE)
    set->nodes.items[reader->node].parent = reader->parent;
  for (size_t i = 0; i < reader->children.count; i++)
    set->nodes.items[reader->children.items[i]].parent = reader->node;
  xh_node_function *function = &reader->function;
  function->name = (xh_text){reader->name.items, reader->name.count};
  function->file = (xh_text){reader->url.items, reader->url.count};
  return xh_define_node(set, reader->node, XH_TEXT_IS(function->name, "(root)") ? NULL : function);
}

static int on_close(void *json, bool is_object) {
  v8_reader *reader = json;
  (void)is_object;
  reader->next = member_of(open_at(reader, reader->json.depth - 1), (xh_text){"", 0});
  return open_at(reader, reader->json.depth) != NODE || end_node(reader);
}

// Reads `text`, or the feed if it has no bytes.
static bool parse(xh_v8_profile *profile, xh_text text, uint64_t place) {
  static const xh_json_handlers handlers = {on_null, on_flag, on_number, on_string,
                                            on_key,  on_open, on_close};
  const xh_feed *feed = profile->nodes.feed = profile->deltas.feed = profile->set->threads->feed;
  v8_reader reader = {.json = {.feed = feed, .handlers = &handlers},
                      .profile = profile,
                      .place = place,
                      .next = PROFILE};
  int32_t status =
      text.bytes ? xh_json_parse_text(&reader.json, text) : xh_json_finish(&reader.json);
  if (status == XH_JSON_FAULT)
    (void)xh_feed_fail(feed, text.bytes ? place : reader.json.fault_place, "%s", reader.json.fault);
  else if (status == XH_DONE && reader.json.depth)
    xh_feed_cut_file(feed, place_of(&reader));
  xh_json_deinit(&reader.json);
  free(reader.children.items);
  free(reader.name.items);
  free(reader.url.items);
  return status == XH_DONE;
}

bool xh_v8_profile_read(xh_v8_profile *profile) {
  return parse(profile, (xh_text){0}, XH_NO_PLACE);
}

bool xh_v8_profile_take(xh_v8_profile *profile, xh_text json, uint64_t place) {
  return parse(profile, json, place);
}
