#include "xray/yaml_text.h"

#include <ctype.h>
#include <string.h>

// Decodes in place. False unless the text is base64, which may be wrapped.
static bool decode_base64(char *text, size_t *size) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  size_t decoded = 0;
  uint32_t bits = 0, bit_count = 0;
  bool is_padded = false;
  for (size_t at = 0; at < *size; at++) {
    is_padded |= text[at] == '=';
    if (text[at] == '=' || isspace((unsigned char)text[at]))
      continue;
    const char *digit = memchr(alphabet, text[at], sizeof alphabet - 1);
    if (!digit || is_padded)
      return false;
    bits = bits << 6 | (uint32_t)(digit - alphabet);
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      text[decoded++] = (char)(bits >> bit_count);
    }
  }
  *size = decoded;
  return bit_count != 6;
}

bool yaml_text_parse(yaml_events *events, const char *what, size_t most, yaml_text *text) {
  if (events->event.type != YAML_SCALAR_EVENT)
    return fail(events->error, "%s must be text", what);
  text->count = events->event.data.scalar.length;
  if (!XH_RESERVE(*text, text->count + 1))
    return fail_memory(events->error);
  memcpy(text->items, yaml_events_text(events), text->count);
  const char *tag = (const char *)events->event.data.scalar.tag;
  if (tag && strcmp(tag, "tag:yaml.org,2002:binary") == 0 &&
      !decode_base64(text->items, &text->count))
    return fail(events->error, "%s is tagged !!binary, but is not base64", what);
  text->items[text->count] = '\0';
  return text->count <= most ||
         fail(events->error, "%s has more than the limit of %zu bytes", what, most);
}
