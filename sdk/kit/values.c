#include "json_syntax.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <xhost/kit/escape.h>
#include <xhost/kit/values.h>

static const char *real_text(double real, xh_label *room) {
  if (!isfinite(real))
    return isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity";
  for (int digits = 15; digits <= 17; digits++) {
    snprintf(room->text, sizeof room->text, "%.*g", digits, real);
    if (strtod(room->text, NULL) == real)
      break;
  }
  return room->text;
}

static const char *whole_text(uint64_t whole, bool is_negative, xh_label *room) {
  room->text[0] = '-';
  *xh_digits(room->text + is_negative, is_negative ? 0 - whole : whole) = '\0';
  return room->text;
}

const char *xh_value_text(const xh_value *value, xh_label *room) {
  switch (value->type) {
  case XH_VALUE_UNSIGNED:
  case XH_VALUE_SIGNED:
    return whole_text(value->whole, value->type == XH_VALUE_SIGNED && value->whole >> 63, room);
  case XH_VALUE_ADDRESS:
    snprintf(room->text, sizeof room->text, "0x%" PRIx64, value->whole);
    return room->text;
  case XH_VALUE_FLAG:
    return value->whole ? "true" : "false";
  case XH_VALUE_REAL:
    return real_text(value->real, room);
  default:
    return value->text ? value->text : "";
  }
}

const char *xh_value_name(const xh_value *value, size_t position, xh_label *room) {
  return value->name ? value->name : whole_text(position, false, room);
}

void xh_put_values(xh_output *out, xh_array values, xh_escaper escape) {
  xh_label room;
  for (uint32_t i = 0; i < values.count; i++) {
    const xh_value *value = XH_AT(xh_value, values, i);
    const char *quote = value->type == XH_VALUE_TEXT ? "\"" : "";
    xh_put(out, i ? ", " : "");
    if (value->name) {
      escape(out, value->name);
      xh_put_char(out, '=');
    }
    escape(out, quote);
    escape(out, xh_value_text(value, &room));
    escape(out, quote);
  }
}

static bool is_bare_json(const xh_value *value) {
  return value->type == XH_VALUE_UNSIGNED || value->type == XH_VALUE_SIGNED ||
         value->type == XH_VALUE_FLAG || (value->type == XH_VALUE_REAL && isfinite(value->real)) ||
         (value->type == XH_VALUE_JSON && value->text && xh_is_json_line(value->text));
}

void xh_put_json_value(xh_output *out, const xh_value *value) {
  xh_label room;
  const char *text = xh_value_text(value, &room);
  (is_bare_json(value) ? xh_put : xh_put_json)(out, text);
  if (value->type == XH_VALUE_REAL && !text[strspn(text, "-0123456789")])
    xh_put(out, ".0"); // so that it reads back as a real number
}

void xh_put_json_values(xh_output *out, xh_array values) {
  xh_label room;
  xh_put_char(out, '{');
  for (uint32_t i = 0; i < values.count; i++) {
    const xh_value *value = XH_AT(xh_value, values, i);
    xh_put(out, i ? "," : "");
    xh_put_json(out, xh_value_name(value, i, &room));
    xh_put_char(out, ':');
    xh_put_json_value(out, value);
  }
  xh_put_char(out, '}');
}

bool xh_are_plain_arguments(xh_array values) {
  XH_EACH (xh_value, value, values) {
    if (value->name || value->type != XH_VALUE_UNSIGNED)
      return false;
  }
  return true;
}

const char *const *xh_value_types(void) {
  static const char *const words[] = {"unsigned", "signed", "address", "flag",
                                      "real",     "text",   "json",    NULL};
  return words;
}

static const char letters[] = "uixbfsj";

char xh_value_letter(const xh_value *value) {
  char letter = letters[value->type <= XH_VALUE_JSON ? value->type : XH_VALUE_TEXT];
  return (char)(value->name ? letter : toupper(letter));
}

static bool parse_number(xh_value *value, const char *text) {
  char *end;
  errno = 0;
  if (value->type == XH_VALUE_REAL) {
    value->real = strtod(text, &end);
    return end != text && !*end;
  }
  bool is_signed = value->type == XH_VALUE_SIGNED;
  value->whole = is_signed ? (uint64_t)strtoll(text, &end, 0) : strtoull(text, &end, 0);
  return isdigit((unsigned char)text[is_signed && *text == '-']) && !*end && errno == 0;
}

bool xh_parse_value(xh_value *value, char letter, const char *name, const char *text) {
  const char *known = letter ? strchr(letters, tolower((unsigned char)letter)) : NULL;
  if (!known)
    return false;
  *value = (xh_value){.type = (uint32_t)(known - letters), .name = *known == letter ? name : NULL};
  if (value->type == XH_VALUE_TEXT || value->type == XH_VALUE_JSON) {
    value->text = text;
    return true;
  }
  if (value->type != XH_VALUE_FLAG)
    return parse_number(value, text);
  value->whole = strcmp(text, "true") == 0;
  return value->whole || strcmp(text, "false") == 0;
}
