/* Collects the values of an event as a reader meets them, in bytes that can be put aside. What lies
 * in an array or an object becomes one value of compact JSON. A list must not be moved. */
#ifndef XHOST_FORMATS_VALUE_LIST_H
#define XHOST_FORMATS_VALUE_LIST_H

#include <xhost/events.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

/* Whether an xh_text is that string literal. */
#define XH_TEXT_IS(text, literal)                                                                  \
  ((text).size == sizeof(literal) - 1 && memcmp((text).bytes, literal, sizeof(literal) - 1) == 0)

typedef struct xh_value_list {
  uint32_t depth; /* of open arrays and objects */
  /* The rest is private. */
  bool has_name;
  bool needs_comma;
  xh_buffer packed;
} xh_value_list;

/* A zeroed list must be cleared before its first use. */
void xh_value_list_clear(xh_value_list *list);

/* Names the next value. That is required in an object, and not allowed in an array. */
void xh_value_list_name(xh_value_list *list, xh_text name);
/* A number or a flag. */
void xh_value_list_add(xh_value_list *list, xh_value value);
/* A number as JSON spells it, or NaN, Infinity or -Infinity. */
void xh_value_list_number(xh_value_list *list, xh_text spelling);
void xh_value_list_text(xh_value_list *list, xh_text text);
void xh_value_list_null(xh_value_list *list);
void xh_value_list_open(xh_value_list *list, bool is_object);
void xh_value_list_close(xh_value_list *list, bool is_object);

/* Its values, valid until it changes. `bytes` is NULL if memory ran out. */
xh_text xh_value_list_packed(xh_value_list *list);
/* Takes the first value off `packed`, into which its texts point. False if there is none. */
bool xh_unpack_value(xh_text *packed, xh_value *value);

/* Also safe on a zeroed list. */
void xh_value_list_deinit(xh_value_list *list);

XH_END_KIT
#endif
