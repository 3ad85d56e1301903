/* Gets past what is not JSON. */
#include "state.h"

#include <strings.h>

enum {
  DEEPEST_FAULT = 64, // resuming takes time for each level
  LONGEST_WORD = 16,
  SWALLOWED_BYTES = 256, // how far into the next item a string without its end may lead
  TRIAL_BYTES = 1 << 16,
  DEEPEST_TRIAL = 16
};

// The offset of the last byte before `offset` that is not blank, as far as the window goes back.
static uint64_t skip_blanks_before(const xh_json *json, uint64_t offset) {
  while (offset > json->state->start && *json_byte(json, --offset) &&
         strchr(" \t\r\n", *json_byte(json, offset)))
    continue;
  return offset;
}

// Python writes NaN and Infinity, and printf writes nan and inf. Returns the word's size, or 0.
static size_t read_nonfinite(const char *text, const char **number) {
  size_t sign = *text == '-' || *text == '+';
  size_t size = strspn(text + sign, "naiftyNAIFTY");
  if (size == 3 && strncasecmp(text + sign, "nan", size) == 0)
    *number = "NaN";
  else if ((size == 3 || size == 8) && strncasecmp(text + sign, "infinity", size) == 0)
    *number = *text == '-' ? "-Infinity" : "Infinity";
  else
    return 0;
  return sign + size;
}

static int32_t end_at_zeros(xh_json *json, uint64_t first) {
  struct xh_json_state *state = json->state;
  for (uint64_t at = first; at < state->end; at++) {
    if (*json_byte(json, at))
      return XH_JSON_FAULT;
    state->parsed = at + 1;
    if (!json_look_ahead(json, 1))
      return XH_FAILED;
  }
  state->parsed = first;
  return XH_DONE;
}

int32_t json_forgive(xh_json *json) {
  uint64_t at = json->fault_place;
  if (!json_look_ahead(json, LONGEST_WORD))
    return XH_FAILED;
  const char *text = json_byte(json, at), *number;
  if (!text[0] || (!text[1] && at + 1 < json->state->end))
    return end_at_zeros(json, at + (text[0] != '\0'));
  if (json->depth == 0 || json->depth > DEEPEST_FAULT)
    return XH_JSON_FAULT;
  bool is_in_object = json->state->objects >> (json->depth - 1) & 1;
  char before = *json_byte(json, skip_blanks_before(json, at));
  if (before == ',' && *text == (is_in_object ? '}' : ']'))
    return json_resume(json, at, json->depth, true) ? XH_OK : XH_FAILED;
  size_t size = read_nonfinite(text, &number);
  if (!size || !(is_in_object ? before == ':' : before == '[' || before == ','))
    return XH_JSON_FAULT;
  return json->handlers->number(json, number, strlen(number)) &&
                 json_resume(json, at + size, json->depth, true)
             ? XH_OK
             : XH_FAILED;
}

// A parse of what may be an item, until that is clear.
struct trial {
  const char *key;
  int depth;
  bool has_member;
  bool has_key;
  bool is_closed;
};

static int try_key(void *context, const unsigned char *text, size_t size) {
  struct trial *trial = context;
  trial->has_member = true;
  trial->has_key =
      trial->depth == 1 && size == strlen(trial->key) && memcmp(text, trial->key, size) == 0;
  return !trial->has_key;
}

static int try_open(void *context) { return ++((struct trial *)context)->depth <= DEEPEST_TRIAL; }

static int try_close(void *context) {
  struct trial *trial = context;
  trial->is_closed = --trial->depth == 0;
  return !trial->is_closed;
}

static int try_number(void *context, const char *text, size_t size) {
  (void)context, (void)text, (void)size;
  return true;
}

// An object with the key is an item. So is one that follows the fault and another object, and is
// itself too long or too broken to tell.
static bool is_item(const xh_json *json, uint64_t at, const char *key) {
  static const yajl_callbacks callbacks = {.yajl_number = try_number,
                                           .yajl_start_map = try_open,
                                           .yajl_map_key = try_key,
                                           .yajl_end_map = try_close,
                                           .yajl_start_array = try_open,
                                           .yajl_end_array = try_close};
  struct trial trial = {.key = key};
  yajl_handle parser = yajl_alloc(&callbacks, NULL, &trial);
  if (!parser)
    return false;
  uint64_t left = json->state->end - at;
  yajl_config(parser, yajl_dont_validate_strings, 1);
  yajl_parse(parser, (const unsigned char *)json_byte(json, at),
             left < TRIAL_BYTES ? (size_t)left : TRIAL_BYTES);
  yajl_free(parser);
  uint64_t comma = skip_blanks_before(json, at);
  return trial.has_key || (trial.has_member && !trial.is_closed && at >= json->fault_place &&
                           *json_byte(json, comma) == ',' &&
                           *json_byte(json, skip_blanks_before(json, comma)) == '}');
}

int32_t xh_json_skip_item(xh_json *json, uint64_t broken, int depth, const char *key) {
  struct xh_json_state *state = json->state;
  state->parsed =
      state->parsed - broken > SWALLOWED_BYTES ? state->parsed - SWALLOWED_BYTES : broken + 1;
  for (;; state->parsed++) {
    if (!json_look_ahead(json, TRIAL_BYTES))
      return XH_FAILED;
    if (state->parsed >= state->end)
      return XH_DONE;
    if (*json_byte(json, state->parsed) == '{' && is_item(json, state->parsed, key))
      return json_resume(json, state->parsed, depth, false) ? XH_OK : XH_FAILED;
  }
}
