#include "json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { EXACT_DIGITS = 19 };

static int add_token(json_reader *reader, token_kind kind, const void *text, size_t size) {
  size_t start = reader->texts.count;
  uint64_t offset = reader->bytes.start + xh_json_position(&reader->parser) - 1;
  reader->parser.has_advanced = true;
  if (!XH_RESERVE(reader->texts, start + size + 1) ||
      !XH_PUSH(reader->tokens, (token){kind, (uint32_t)start, offset}))
    return json_no_memory(reader);
  memcpy(reader->texts.items + start, text, size);
  reader->texts.items[start + size] = '\0';
  reader->texts.count += size + 1;
  return true;
}

static int on_null(void *reader) { return add_token(reader, JSON_WORD, "null", 4); }

static int on_flag(void *reader, int flag) {
  (void)flag;
  return add_token(reader, JSON_WORD, "", 0);
}

static int on_number(void *reader, const char *text, size_t size) {
  return add_token(reader, JSON_NUMBER, text, size);
}

static int on_text(void *reader, const unsigned char *text, size_t size) {
  return add_token(reader, JSON_TEXT, text, size);
}

static int on_open(void *reader, bool is_object) {
  return add_token(reader, is_object ? JSON_OBJECT : JSON_LIST, "", 0);
}

static int on_close(void *reader, bool is_object) {
  (void)is_object;
  return add_token(reader, JSON_END, "", 0);
}

static int64_t read_stretch(xh_json *parser, uint64_t offset, void *buffer, size_t size) {
  stretch bytes = ((json_reader *)parser)->bytes;
  uint64_t start = bytes.start + offset, left = start < bytes.end ? bytes.end - start : 0;
  return parser->feed->read_at(parser->feed, start, buffer, size < left ? size : left);
}

void json_begin(json_reader *reader, const xh_feed *feed, stretch bytes) {
  static const xh_json_handlers handlers = {on_null, on_flag, on_number, on_text,
                                            on_text, on_open, on_close};
  json_deinit(reader);
  *reader = (json_reader){.parser = {.feed = feed, .handlers = &handlers, .read = read_stretch},
                          .bytes = bytes};
}

void json_deinit(json_reader *reader) {
  xh_json_deinit(&reader->parser);
  free(reader->tokens.items);
  free(reader->texts.items);
}

bool json_refuse(json_reader *reader, const char *format, ...) {
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (!reader->has_failed)
    reader->parser.feed->report(reader->parser.feed, XH_ERROR, reader->last.offset, message);
  reader->has_failed = true;
  return false;
}

bool json_no_memory(json_reader *reader) { return json_refuse(reader, "out of memory"); }

// False at the end of the bytes, and after a failure.
static bool parse_piece(json_reader *reader) {
  int32_t status = xh_json_advance(&reader->parser);
  if (status == XH_JSON_FAULT) {
    reader->last.offset = reader->bytes.start + reader->parser.fault_place;
    json_refuse(reader, "%s", reader->parser.fault);
  }
  reader->has_failed |= status == XH_FAILED;
  return status == XH_OK;
}

token_kind json_next(json_reader *reader) {
  if (reader->next == reader->tokens.count) {
    reader->next = reader->tokens.count = reader->texts.count = 0;
    while (!reader->has_failed && !reader->tokens.count)
      if (!parse_piece(reader) && !reader->tokens.count)
        json_refuse(reader, "the JSON is cut off after this, and its frames may be missing");
  }
  if (reader->has_failed)
    return reader->last.kind = JSON_FAILED;
  reader->last = reader->tokens.items[reader->next++];
  return reader->last.kind;
}

bool json_finish(json_reader *reader) {
  while (!reader->has_failed && parse_piece(reader))
    continue;
  return !reader->has_failed;
}

const char *json_text(const json_reader *reader) {
  return reader->has_failed ? "" : reader->texts.items + reader->last.text;
}

bool json_next_member(json_reader *reader, const char *const *keys, size_t *key) {
  for (; json_has_more(reader); json_skip(reader)) {
    for (*key = 0; keys[*key] && strcmp(keys[*key], json_text(reader)) != 0;)
      ++*key;
    bool is_null = json_next(reader) == JSON_WORD && *json_text(reader);
    if (keys[*key] && !is_null)
      return !reader->has_failed;
  }
  return false;
}

bool json_expect(json_reader *reader, token_kind kind, const char *what) {
  static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                      [JSON_LIST] = "a list",
                                      [JSON_TEXT] = "a string",
                                      [JSON_NUMBER] = "a number"};
  return reader->last.kind == kind || json_refuse(reader, "%s must be %s", what, kinds[kind]);
}

void json_skip(json_reader *reader) {
  size_t depth = 0;
  for (token_kind kind = reader->last.kind; kind != JSON_FAILED; kind = json_next(reader)) {
    depth += kind == JSON_OBJECT || kind == JSON_LIST;
    depth -= kind == JSON_END;
    if (depth == 0)
      return;
  }
}

bool json_real(json_reader *reader, const char *what, long double *value) {
  if (!json_expect(reader, JSON_NUMBER, what))
    return false;
  const char *text = json_text(reader), *at = text;
  uint64_t whole = 0;
  for (; *at >= '0' && *at <= '9' && at - text < EXACT_DIGITS; at++)
    whole = whole * 10 + (uint64_t)(*at - '0');
  *value = *at ? strtold(text, NULL) : (long double)whole;
  return true;
}

bool json_amount(json_reader *reader, const char *what, long double value, uint64_t scale,
                 uint64_t *amount) {
  long double scaled = rintl(value * (long double)scale);
  if (!(scaled >= 0 && scaled < 0x1p64L))
    return json_refuse(reader, "%s is negative or too large", what);
  *amount = (uint64_t)scaled;
  return true;
}

bool json_whole(json_reader *reader, const char *what, uint64_t *value) {
  long double real;
  return json_real(reader, what, &real) && json_amount(reader, what, real, 1, value) &&
         ((long double)*value == real || json_refuse(reader, "%s must be a whole number", what));
}
