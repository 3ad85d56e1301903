#include <stdbool.h>
#include <xhost/kit/escape.h>

size_t xh_utf8_next(const char *bytes, size_t size, uint32_t *character) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t first = (uint8_t)bytes[0];
  *character = first;
  if (first < 0x80)
    return 1;
  size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
  if (first < 0xc0 || first > 0xf4 || length > size)
    return 0;
  uint32_t value = first & (0x7fu >> length);
  for (size_t i = 1; i < length; i++) {
    if (((uint8_t)bytes[i] & 0xc0) != 0x80)
      return 0;
    value = value << 6 | ((uint8_t)bytes[i] & 0x3f);
  }
  if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
    return 0;
  *character = value;
  return length;
}

bool xh_is_control(uint32_t character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069) || character == 0xfffe || character == 0xffff;
}

typedef struct syntax {
  xh_replacer replace;
  const char *backslash;
  bool has_unicode_escapes;
} syntax;

static void put_escaped(xh_output *out, const char *bytes, size_t size, syntax rules) {
  size_t written = 0;
  for (size_t at = 0; at < size;) {
    uint32_t character = (uint8_t)bytes[at];
    size_t length = character < 0x80 ? 1 : xh_utf8_next(bytes + at, size - at, &character);
    const char *replacement = length && rules.replace ? rules.replace(character) : NULL;
    if (length && !replacement && !xh_is_control(character)) {
      at += length;
      continue;
    }
    xh_put_bytes(out, bytes + written, at - written);
    written = at + (length ? length : 1);
    if (replacement)
      xh_put(out, replacement);
    else if (length && rules.has_unicode_escapes)
      xh_printf(out, "\\u%04x", character);
    else
      for (; at < written; at++)
        xh_printf(out, "%sx%02x", rules.backslash, (uint8_t)bytes[at]);
    at = written;
  }
  if (written < size)
    xh_put_bytes(out, bytes + written, size - written);
}

void xh_put_replacing(xh_output *out, const char *text, xh_replacer replace,
                      const char *backslash) {
  put_escaped(out, text, strlen(text), (syntax){replace, backslash, false});
}

void xh_put_plain(xh_output *out, const char *text) { xh_put_replacing(out, text, NULL, "\\"); }

static const char *replace_in_json(uint32_t character) {
  return character == '"' ? "\\\"" : character == '\\' ? "\\\\" : NULL;
}

static const char *replace_in_script(uint32_t character) {
  switch (character) {
  case '<':
    return "\\u003c";
  case '>':
    return "\\u003e";
  case '&':
    return "\\u0026";
  default:
    return replace_in_json(character);
  }
}

static void put_json_string(xh_output *out, const char *bytes, size_t size, xh_replacer replace) {
  xh_put_char(out, '"');
  put_escaped(out, bytes, size, (syntax){replace, "\\\\", true});
  xh_put_char(out, '"');
}

void xh_put_json_bytes(xh_output *out, const void *bytes, size_t size) {
  put_json_string(out, bytes, size, replace_in_json);
}

void xh_put_json(xh_output *out, const char *text) { xh_put_json_bytes(out, text, strlen(text)); }

void xh_put_script_json(xh_output *out, const char *text) {
  put_json_string(out, text, strlen(text), replace_in_script);
}

static const char *replace_in_csv(uint32_t character) { return character == '"' ? "\"\"" : NULL; }

void xh_put_csv(xh_output *out, const char *text) {
  char first = text[strspn(text, " ")];
  xh_put(out, first && strchr("=+-@", first) ? "\"'" : "\"");
  xh_put_replacing(out, text, replace_in_csv, "\\");
  xh_put_char(out, '"');
}

static const char *replace_in_xml(uint32_t character) {
  switch (character) {
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case '&':
    return "&amp;";
  case '"':
    return "&quot;";
  case '\'':
    return "&#39;";
  default:
    return NULL;
  }
}

void xh_put_xml(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_xml, "\\");
}
