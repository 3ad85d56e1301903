/* Hands out the tokens of one JSON value, from any stretch of the input. After a failure, which it
 * reports, all tokens are JSON_FAILED and all lists are at their end. */
#ifndef SPEEDSCOPE_JSON_H
#define SPEEDSCOPE_JSON_H

#include <xhost/formats/json.h>
#include <xhost/kit/vector.h>

typedef enum token_kind {
  JSON_FAILED,
  JSON_OBJECT,
  JSON_LIST,
  JSON_END, /* of either */
  JSON_TEXT,
  JSON_NUMBER,
  JSON_WORD, /* true, false or null */
} token_kind;

typedef struct token {
  token_kind kind;
  uint32_t text;   /* in json_reader.texts */
  uint64_t offset; /* of its last byte */
} token;

typedef struct stretch {
  uint64_t start;
  uint64_t end; /* 0 if there is none */
} stretch;

/* It must not be moved between json_begin and json_deinit. */
typedef struct json_reader {
  xh_json parser;
  bool has_failed;
  token last; /* the one that was taken last */

  /* The rest is private. */
  stretch bytes;
  XH_VECTOR(token) tokens;
  size_t next;
  XH_VECTOR(char) texts;
} json_reader;

/* The reader is zeroed, or was used before. */
void json_begin(json_reader *reader, const xh_feed *feed, stretch bytes);
/* After the value: refuses anything but blanks. */
bool json_finish(json_reader *reader);
void json_deinit(json_reader *reader);

token_kind json_next(json_reader *reader);
/* Of the last token; valid until the next is taken. */
const char *json_text(const json_reader *reader);
/* Reports at the last token, and is false. */
XH_PRINTF(2, 3) bool json_refuse(json_reader *reader, const char *format, ...);
bool json_no_memory(json_reader *reader);

/* Takes the first token of a list's next item, or an object's next key. False at the end. */
static inline bool json_has_more(json_reader *reader) {
  token_kind kind = json_next(reader);
  return kind != JSON_END && kind != JSON_FAILED;
}

/* Takes an object's next key and the first token of its value. `keys` ends in NULL, and `key` gets
 * the index in it; members with other keys, or with null, are passed over. False at the end. */
bool json_next_member(json_reader *reader, const char *const *keys, size_t *key);

/* These are about the value that the last token began. `what` names it in a message. */
bool json_expect(json_reader *reader, token_kind kind, const char *what);
void json_skip(json_reader *reader);
bool json_real(json_reader *reader, const char *what, long double *value);
/* `value` times `scale`, rounded; it must be from 0 to 2^64. */
bool json_amount(json_reader *reader, const char *what, long double value, uint64_t scale,
                 uint64_t *amount);
bool json_whole(json_reader *reader, const char *what, uint64_t *value);

#endif
