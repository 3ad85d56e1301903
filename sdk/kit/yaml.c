#include <stdbool.h>
#include <xhost/kit/escape.h>
#include <xhost/kit/yaml.h>

#define DIGITS "0123456789"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// In rising order: text needs the highest that any of its characters needs.
typedef enum quoting { PLAIN, SINGLE_QUOTES, DOUBLE_QUOTES, NOT_UTF8 } quoting;

static bool is_among(char character, const char *set) {
  return character && strchr(set, character);
}

static bool consists_of(xh_text text, size_t from, const char *set) {
  for (size_t at = from; at < text.size; at++)
    if (!is_among(text.bytes[at], set))
      return false;
  return true;
}

static bool is_keyword(xh_text text) {
  static const char *const keywords[] = {"null",  "Null",  "NULL", "true", "True", "TRUE", "false",
                                         "False", "FALSE", "yes",  "Yes",  "YES",  "no",   "No",
                                         "NO",    "on",    "On",   "ON",   "off",  "Off",  "OFF",
                                         ".inf",  ".Inf",  ".INF", ".nan", ".NaN", ".NAN"};
  for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
    if (strlen(keywords[i]) == text.size && memcmp(keywords[i], text.bytes, text.size) == 0)
      return true;
  return false;
}

// Dates too. The text is not empty.
static bool looks_like_number(xh_text text) {
  if (text.size > 2 && text.bytes[0] == '0' && is_among(text.bytes[1], "xob"))
    return consists_of(text, 2, DIGITS "abcdefABCDEF_");
  size_t first_digit = text.size > 1 && text.bytes[0] == '.';
  return is_among(text.bytes[first_digit], DIGITS) && consists_of(text, 0, DIGITS "_.eE-");
}

static bool can_be_plain(xh_text text) {
  return text.size && consists_of(text, 0, LETTERS DIGITS "_-^. ") &&
         !is_among(text.bytes[0], "- ") && text.bytes[text.size - 1] != ' ' && !is_keyword(text) &&
         !looks_like_number(text);
}

static quoting quoting_of(xh_text text) {
  if (can_be_plain(text))
    return PLAIN;
  quoting needed = SINGLE_QUOTES;
  for (size_t at = 0, length; at < text.size; at += length) {
    uint32_t character;
    length = xh_utf8_next(text.bytes + at, text.size - at, &character);
    if (!length)
      return NOT_UTF8;
    if ((character < ' ' && character != '\t') || character > '~')
      needed = DOUBLE_QUOTES;
  }
  return needed;
}

static void put_single_quoted(xh_output *out, xh_text text) {
  xh_put_char(out, '\'');
  for (size_t at = 0; at < text.size; at++)
    xh_put_repeated(out, text.bytes[at], text.bytes[at] == '\'' ? 2 : 1);
  xh_put_char(out, '\'');
}

static char escape_letter(uint32_t character) {
  static const struct {
    uint32_t character;
    char letter;
  } escapes[] = {{0, '0'},     {'\a', 'a'}, {'\b', 'b'}, {'\t', 't'},   {'\n', 'n'},
                 {'\v', 'v'},  {'\f', 'f'}, {'\r', 'r'}, {0x1b, 'e'},   {'"', '"'},
                 {'\\', '\\'}, {0x85, 'N'}, {0xa0, '_'}, {0x2028, 'L'}, {0x2029, 'P'}};
  for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
    if (escapes[i].character == character)
      return escapes[i].letter;
  return '\0';
}

static void put_double_quoted(xh_output *out, xh_text text) {
  xh_put_char(out, '"');
  for (size_t at = 0, length; at < text.size; at += length ? length : 1) {
    uint32_t character;
    length = xh_utf8_next(text.bytes + at, text.size - at, &character);
    char letter = escape_letter(character);
    if (!length)
      xh_printf(out, "\\\\x%02x", (uint8_t)text.bytes[at]);
    else if (letter)
      xh_put_bytes(out, (char[]){'\\', letter}, 2);
    else if (xh_is_control(character) || character == 0xfeff)
      xh_printf(out, character <= 0xff ? "\\x%02X" : "\\u%04X", character);
    else
      xh_put_bytes(out, text.bytes + at, length);
  }
  xh_put_char(out, '"');
}

static void put_string(xh_output *out, xh_text text, quoting style) {
  if (style == PLAIN)
    xh_put_bytes(out, text.bytes, text.size);
  else if (style == SINGLE_QUOTES)
    put_single_quoted(out, text);
  else
    put_double_quoted(out, text);
}

void xh_put_yaml(xh_output *out, const char *text) {
  xh_text whole = {text, strlen(text)};
  put_string(out, whole, quoting_of(whole));
}

static void put_base64(xh_output *out, const uint8_t *bytes, size_t size) {
  static const char alphabet[] = LETTERS DIGITS "+/";
  for (size_t at = 0; at < size; at += 3) {
    size_t count = size - at < 3 ? size - at : 3;
    uint32_t group = 0;
    char spelled[] = "====";
    for (size_t i = 0; i < count; i++)
      group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
    for (size_t i = 0; i <= count; i++)
      spelled[i] = alphabet[group >> (18 - 6 * i) & 63];
    xh_put_bytes(out, spelled, 4);
  }
}

void xh_put_yaml_bytes(xh_output *out, const void *bytes, size_t size) {
  xh_text whole = {bytes, size};
  quoting style = quoting_of(whole);
  if (style == NOT_UTF8) {
    xh_put(out, "!!binary ");
    put_base64(out, bytes, size);
  } else {
    put_string(out, whole, style);
  }
}
