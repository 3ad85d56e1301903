/* Reads JSON a piece at a time, as programs really write it: with a byte order mark, a comma before
 * a closing bracket, NaN or Infinity, or zeros where a crash left its end unwritten. Strings are
 * passed on as bytes, whatever their encoding. Link with yajl. */
#ifndef XHOST_FORMATS_JSON_H
#define XHOST_FORMATS_JSON_H

#include <xhost/formats/value_list.h>
#include <xhost/kit/feed.h>

XH_BEGIN_KIT

#define XH_JSON_DEEPEST 10000

/* Each gets the xh_json, so make that the first member of your state. Each returns 0 to stop. None
 * may be NULL. Those of numbers and strings must set `has_advanced`. */
typedef struct xh_json_handlers {
  int (*null)(void *json);
  int (*flag)(void *json, int value);
  int (*number)(void *json, const char *text, size_t size); /* also NaN, Infinity, -Infinity */
  int (*string)(void *json, const unsigned char *text, size_t size);
  int (*key)(void *json, const unsigned char *text, size_t size);
  /* In both, `depth` counts the array or object itself. */
  int (*open)(void *json, bool is_object);
  int (*close)(void *json, bool is_object);
} xh_json_handlers;

/* Set the first three, and zero the rest. It must not be moved. */
typedef struct xh_json xh_json;
struct xh_json {
  const xh_feed *feed;
  const xh_json_handlers *handlers;
  /* The bytes from `offset` on: how many, 0 at the end, or -1. NULL takes the feed's `read`. */
  int64_t (*read)(xh_json *json, uint64_t offset, void *buffer, size_t size);
  int depth; /* at the end, not 0 if the text was cut */
  bool has_advanced;
  uint64_t fault_place;
  char fault[120]; /* as in "bad JSON: ..." */
  struct xh_json_state *state;
};

#define XH_JSON_FAULT 2 /* not reported; see `fault` */

/* Parses the next piece. XH_OK, XH_DONE at the end, XH_JSON_FAULT, or XH_FAILED if a handler
 * stopped it or after reporting why. Behind the end or a fault, it is XH_DONE. */
int32_t xh_json_advance(xh_json *json);
/* Parses all that is left. Never XH_OK. */
int32_t xh_json_finish(xh_json *json);
/* In a handler: the offset behind its token. At the end: that of the end. */
uint64_t xh_json_position(const xh_json *json);
/* After a fault in the object at `broken`, an item of the array at `depth`: goes on with the next
 * item, which is known by its member `key`. XH_OK, XH_DONE if there is none, or XH_FAILED. */
int32_t xh_json_skip_item(xh_json *json, uint64_t broken, int depth, const char *key);
void xh_json_deinit(xh_json *json);

/* Parses a text in memory, as xh_json_finish does, and deinits. A cut text is a fault. */
int32_t xh_json_parse_text(xh_json *json, xh_text text);
/* Adds the value that the text spells, or the text itself if it is no JSON. False after reporting
 * why. */
bool xh_value_list_json(xh_value_list *list, const xh_feed *feed, xh_text text);

bool xh_json_any_decimal(const char *text, size_t size, int scale, int64_t *value);

/* The JSON number in `text` times 10 to the power `scale`, rounded to the nearest whole number. It
 * is exact: a double cannot hold microseconds since 1970 to the nanosecond. False if it is no
 * number, or is not well inside 64 bits. */
static inline bool xh_json_decimal(xh_text text, int scale, int64_t *value) {
  const char *at = text.bytes, *end = at + text.size;
  uint64_t number = 0;
  for (unsigned digit; at < end && (digit = (uint8_t)*at - (unsigned)'0') <= 9; at++)
    number = number * 10 + digit;
  bool is_plain = at > text.bytes && at - text.bytes + scale <= 19;
  at += at < end && *at == '.';
  for (int place = 0; place < scale; place++)
    number = number * 10 + (at < end && (unsigned)(*at - '0') <= 9 ? (unsigned)(*at++ - '0') : 0);
  while (at < end && *at == '0')
    at++;
  /* Signs, exponents and rounding are rare. */
  if (!is_plain || at < end || number > INT64_MAX - 20)
    return xh_json_any_decimal(text.bytes, text.size, scale, value);
  *value = (int64_t)number;
  return true;
}

XH_END_KIT
#endif
