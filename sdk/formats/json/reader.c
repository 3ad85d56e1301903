#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <xhost/kit/strings.h>

enum { PIECE_SIZE = 1 << 18, LONGEST_PIECE = 1 << 28 };

uint64_t xh_json_position(const xh_json *json) {
  const struct xh_json_state *state = json->state;
  return state->parsed + (state->parser ? yajl_get_bytes_consumed(state->parser) : 0);
}

static inline int open_any(xh_json *json, bool is_object) {
  json->has_advanced = true;
  if (json->depth < 64) {
    uint64_t bit = UINT64_C(1) << json->depth;
    json->state->objects = (json->state->objects & ~bit) | (is_object ? bit : 0);
  }
  if (++json->depth > XH_JSON_DEEPEST)
    return xh_feed_refuse(json->feed,
                          json->state->text.bytes ? XH_NO_PLACE : xh_json_position(json),
                          "the JSON nests over %d deep", XH_JSON_DEEPEST);
  return json->handlers->open(json, is_object);
}

static inline int close_any(xh_json *json, bool is_object) {
  int goes_on = json->handlers->close(json, is_object);
  json->depth--;
  return goes_on;
}

static int open_object(void *json) { return open_any(json, true); }
static int open_array(void *json) { return open_any(json, false); }
static int close_object(void *json) { return close_any(json, true); }
static int close_array(void *json) { return close_any(json, false); }

static void drop_parser(struct xh_json_state *state) {
  if (state->parser)
    yajl_free(state->parser);
  state->parser = NULL;
}

static void prime(yajl_handle parser, const char *text) {
  yajl_parse(parser, (const unsigned char *)text, strlen(text));
}

// yajl cannot go on after a fault. So a new parser is led to the same state, while it has no
// callbacks, by a text that opens the same arrays and objects.
bool json_resume(xh_json *json, uint64_t offset, int depth, bool is_after_value) {
  struct xh_json_state *state = json->state;
  const xh_json_handlers *handlers = json->handlers;
  drop_parser(state);
  state->callbacks = (yajl_callbacks){0};
  if (!(state->parser = yajl_alloc(&state->callbacks, NULL, json)))
    return xh_feed_no_memory(json->feed);
  yajl_config(state->parser, yajl_dont_validate_strings, 1);
  for (int level = 0; level < depth; level++)
    prime(state->parser, state->objects >> level & 1 ? "{\"\":" : "[");
  prime(state->parser, is_after_value ? "null" : "");
  state->callbacks = (yajl_callbacks){.yajl_null = handlers->null,
                                      .yajl_boolean = handlers->flag,
                                      .yajl_number = handlers->number,
                                      .yajl_string = handlers->string,
                                      .yajl_start_map = open_object,
                                      .yajl_map_key = handlers->key,
                                      .yajl_end_map = close_object,
                                      .yajl_start_array = open_array,
                                      .yajl_end_array = close_array};
  state->parsed = offset;
  json->depth = depth;
  return true;
}

// Drops whole pages, so that reads stay aligned.
static bool make_room(xh_json *json) {
  struct xh_json_state *state = json->state;
  uint64_t start = state->parsed - state->start < LOOK_BACK
                       ? state->start
                       : (state->parsed / LOOK_BACK - 1) * LOOK_BACK;
  size_t kept = (size_t)(state->end - start), needed = kept + state->piece_size + 1;
  char *window = needed <= state->capacity ? state->window : xh_read_buffer(needed);
  if (!window)
    return xh_feed_no_memory(json->feed);
  if (kept)
    memmove(window, json_byte(json, start), kept);
  if (window != state->window) {
    free(state->window);
    state->capacity = needed;
  }
  state->window = window;
  state->start = start;
  return true;
}

bool json_look_ahead(xh_json *json, size_t size) {
  struct xh_json_state *state = json->state;
  while (state->end - state->parsed < size && !state->is_at_end) {
    if (!make_room(json))
      return false;
    char *to = state->window + (state->end - state->start);
    int64_t count = json->read ? json->read(json, state->end, to, state->piece_size)
                               : json->feed->read(json->feed, to, state->piece_size);
    if (count < 0)
      return false;
    to[count] = '\0';
    state->end += (uint64_t)count;
    state->is_at_end = count == 0;
  }
  return true;
}

static bool start(xh_json *json, xh_text text) {
  struct xh_json_state *state = json->state = calloc(1, sizeof *state);
  if (!state)
    return xh_feed_no_memory(json->feed);
  state->text = text;
  state->piece_size = text.bytes ? text.size + 1 : PIECE_SIZE;
  json->has_advanced = true;
  return json_look_ahead(json, 1) &&
         json_resume(json, xh_byte_order_mark(state->window, (size_t)state->end), 0, false);
}

// yajl scans a token from its start with every piece, so pieces must grow with a long one.
static bool read_piece(xh_json *json) {
  struct xh_json_state *state = json->state;
  if (!state->text.bytes)
    state->piece_size = json->has_advanced ? PIECE_SIZE : state->piece_size * 2;
  json->has_advanced = false;
  if (state->piece_size > LONGEST_PIECE)
    return xh_feed_refuse(json->feed, state->parsed, "a JSON value is over %d MiB long",
                          LONGEST_PIECE >> 20);
  return json_look_ahead(json, 1);
}

static int32_t take_fault(xh_json *json) {
  // yajl stops just behind the byte that is wrong, or behind the last good one of a token.
  uint64_t position = xh_json_position(json);
  json->state->parsed = json->fault_place = position - (position > 0);
  unsigned char *text = yajl_get_error(json->state->parser, 0, NULL, 0);
  const char *cause = text ? (const char *)text : "";
  snprintf(json->fault, sizeof json->fault, "bad JSON: %.*s", (int)strcspn(cause, "\n"), cause);
  yajl_free_error(json->state->parser, text);
  drop_parser(json->state);
  return json_forgive(json);
}

int32_t xh_json_advance(xh_json *json) {
  if (!json->state && !start(json, (xh_text){0}))
    return XH_FAILED;
  struct xh_json_state *state = json->state;
  if (!state->parser)
    return XH_DONE;
  if (state->parsed == state->end && !read_piece(json))
    return XH_FAILED;
  if (state->parsed == state->end) {
    // A number that is the whole text has no other end.
    bool is_stopped =
        !json->depth && yajl_complete_parse(state->parser) == yajl_status_client_canceled;
    drop_parser(state);
    return is_stopped ? XH_FAILED : XH_DONE;
  }
  int32_t status = XH_OK;
  for (uint64_t end = state->end; status == XH_OK && state->parsed < end;) {
    yajl_status parsed =
        yajl_parse(state->parser, (const unsigned char *)json_byte(json, state->parsed),
                   (size_t)(state->end - state->parsed));
    if (parsed == yajl_status_ok)
      state->parsed = state->end;
    else
      status = parsed == yajl_status_error ? take_fault(json) : XH_FAILED;
  }
  return status;
}

int32_t xh_json_finish(xh_json *json) {
  int32_t status;
  while ((status = xh_json_advance(json)) == XH_OK)
    continue;
  return status;
}

void xh_json_deinit(xh_json *json) {
  if (!json->state)
    return;
  drop_parser(json->state);
  free(json->state->window);
  free(json->state);
  json->state = NULL;
}

static int64_t read_text(xh_json *json, uint64_t offset, void *buffer, size_t room) {
  xh_text text = json->state->text;
  size_t size = text.size - (size_t)offset < room ? text.size - (size_t)offset : room;
  if (text.bytes)
    memcpy(buffer, text.bytes + offset, size);
  return (int64_t)size;
}

int32_t xh_json_parse_text(xh_json *json, xh_text text) {
  json->read = read_text;
  int32_t status = start(json, text) ? xh_json_finish(json) : XH_FAILED;
  xh_json_deinit(json);
  return status == XH_DONE && json->depth ? XH_JSON_FAULT : status;
}
