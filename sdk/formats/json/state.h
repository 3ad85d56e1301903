/* What the files of the JSON reader share. */
#ifndef JSON_STATE_H
#define JSON_STATE_H

#include <xhost/formats/json.h>
#include <yajl/yajl_parse.h>

/* How many bytes the window keeps before those that are still to be parsed. */
enum { LOOK_BACK = 4096 };

struct xh_json_state {
  yajl_handle parser;
  yajl_callbacks callbacks;
  uint64_t objects; // for each of the first 64 depths, whether an object is open there
  xh_text text;     // of xh_json_parse_text
  char *window;     // the bytes from `start` to `end`
  size_t capacity;
  size_t piece_size;
  uint64_t start;
  uint64_t parsed;
  uint64_t end;
  bool is_at_end;
};

static inline const char *json_byte(const xh_json *json, uint64_t offset) {
  return json->state->window + (offset - json->state->start);
}

/* Makes the window reach `size` bytes beyond `parsed`, or the end. False after reporting why. */
bool json_look_ahead(xh_json *json, size_t size);
/* Starts anew at `offset`, inside what was open up to `depth`. */
bool json_resume(xh_json *json, uint64_t offset, int depth, bool is_after_value);
/* After a fault: XH_OK or XH_DONE if it is a harmless one, else XH_JSON_FAULT or XH_FAILED. */
int32_t json_forgive(xh_json *json);

#endif
