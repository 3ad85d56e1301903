/* A packed value is perhaps NAMED and a name, then its type, then a text or eight bytes. Names and
 * texts end in NUL. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <xhost/formats/value_list.h>
#include <xhost/kit/escape.h>
#include <xhost/kit/values.h>

enum { NAMED = 0x7f };

void xh_value_list_clear(xh_value_list *list) {
  if (!list->packed.start)
    xh_buffer_init(&list->packed);
  xh_buffer_clear(&list->packed);
  list->depth = 0;
  list->has_name = list->needs_comma = false;
}

static void put_terminated(xh_output *out, xh_text text) {
  for (const char *zero; text.size && (zero = memchr(text.bytes, 0, text.size));) {
    size_t size = (size_t)(zero - text.bytes);
    xh_put_bytes(out, text.bytes, size);
    xh_put(out, "\\x00");
    text = (xh_text){zero + 1, text.size - size - 1};
  }
  xh_put_bytes(out, text.bytes, text.size);
  xh_put_char(out, '\0');
}

static xh_output *begin_value(xh_value_list *list, uint32_t type) {
  xh_output *out = &list->packed.output;
  if (!list->depth)
    xh_put_char(out, (char)type);
  else if (list->needs_comma && !list->has_name)
    xh_put_char(out, ',');
  list->has_name = false;
  list->needs_comma = true;
  return out;
}

void xh_value_list_name(xh_value_list *list, xh_text name) {
  xh_output *out = begin_value(list, NAMED);
  list->has_name = true;
  if (list->depth) {
    xh_put_json_bytes(out, name.bytes, name.size);
    xh_put_char(out, ':');
  } else {
    put_terminated(out, name);
  }
}

void xh_value_list_add(xh_value_list *list, xh_value value) {
  xh_output *out = begin_value(list, value.type);
  bool is_real = value.type == XH_VALUE_REAL;
  bool is_quoted = is_real ? !isfinite(value.real) : value.type == XH_VALUE_ADDRESS;
  xh_label room;
  if (list->depth)
    (is_quoted ? xh_put_json : xh_put)(out, xh_value_text(&value, &room));
  else
    xh_put_bytes(out, is_real ? (void *)&value.real : &value.whole, sizeof value.whole);
}

static xh_value parse_number(const char *text) {
  bool is_negative = *text == '-';
  char *end;
  errno = 0;
  uint64_t whole = is_negative ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
  if (*end || errno)
    return (xh_value){.type = XH_VALUE_REAL, .real = strtod(text, NULL)};
  return (xh_value){.type = is_negative ? XH_VALUE_SIGNED : XH_VALUE_UNSIGNED, .whole = whole};
}

void xh_value_list_number(xh_value_list *list, xh_text spelling) {
  if (list->depth && spelling.bytes[spelling.size - 1] <= '9') {
    xh_put_bytes(begin_value(list, XH_VALUE_JSON), spelling.bytes, spelling.size);
    return;
  }
  // The C library needs a NUL behind it, so it is copied to the end of the list for a moment.
  xh_output *out = &list->packed.output;
  put_terminated(out, spelling);
  if (out->flags & XH_OUTPUT_BROKEN)
    return;
  out->cursor -= spelling.size + 1;
  xh_value_list_add(list, parse_number(out->cursor));
}

void xh_value_list_text(xh_value_list *list, xh_text text) {
  xh_output *out = begin_value(list, XH_VALUE_TEXT);
  if (list->depth)
    xh_put_json_bytes(out, text.bytes, text.size);
  else
    put_terminated(out, text);
}

void xh_value_list_null(xh_value_list *list) {
  xh_put_bytes(begin_value(list, XH_VALUE_JSON), "null", strlen("null") + !list->depth);
}

void xh_value_list_open(xh_value_list *list, bool is_object) {
  xh_put_char(begin_value(list, XH_VALUE_JSON), is_object ? '{' : '[');
  list->depth++;
  list->needs_comma = false;
}

void xh_value_list_close(xh_value_list *list, bool is_object) {
  list->depth--;
  list->needs_comma = true;
  xh_put_bytes(&list->packed.output, is_object ? "}" : "]", list->depth ? 1 : 2);
}

xh_text xh_value_list_packed(xh_value_list *list) {
  xh_text packed = xh_buffer_text(&list->packed);
  return list->packed.output.flags & XH_OUTPUT_BROKEN ? (xh_text){0} : packed;
}

bool xh_unpack_value(xh_text *packed, xh_value *value) {
  if (!packed->size)
    return false;
  const char *at = packed->bytes;
  *value = (xh_value){0};
  if (*at == NAMED) {
    value->name = at + 1;
    at += strlen(at) + 1;
  }
  value->type = (uint8_t)*at++;
  if (value->type == XH_VALUE_TEXT || value->type == XH_VALUE_JSON) {
    value->text = at;
    at += strlen(at) + 1;
  } else {
    memcpy(value->type == XH_VALUE_REAL ? (void *)&value->real : &value->whole, at,
           sizeof value->whole);
    at += sizeof value->whole;
  }
  *packed = (xh_text){at, packed->size - (size_t)(at - packed->bytes)};
  return true;
}

void xh_value_list_deinit(xh_value_list *list) { xh_buffer_deinit(&list->packed); }
