/* Writes, reads back and keeps the values of calls and samples. */
#ifndef XHOST_KIT_VALUES_H
#define XHOST_KIT_VALUES_H

#include <stdbool.h>
#include <xhost/events.h>
#include <xhost/kit/units.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

/* As --by names it and --where takes it. It is not escaped, and may lie in `room`. A real number
 * has the fewest digits that read back exactly. */
const char *xh_value_text(const xh_value *value, xh_label *room);
/* Its name, or else its position as in "0". It is not escaped, and may lie in `room`. */
const char *xh_value_name(const xh_value *value, size_t position, xh_label *room);

/* For people: `7, mode="r", retval=0`. `values` is of xh_value, and `escape` writes the texts. */
void xh_put_values(xh_output *out, xh_array values, void (*escape)(xh_output *, const char *));
/* A JSON object by name or position. What JSON has no number for is a string: "0x7f", "NaN". */
void xh_put_json_values(xh_output *out, xh_array values);
/* One value, as in that object. */
void xh_put_json_value(xh_output *out, const xh_value *value);

/* Whether all are unsigned and have no names, so that xh_detail.arguments says as much. */
bool xh_are_plain_arguments(xh_array values);

/* "unsigned" to "json", by XH_VALUE_*, and then NULL. */
const char *const *xh_value_types(void);
/* A letter for its type, from "uixbfsj" in the order of XH_VALUE_*; a capital if it has no name. */
char xh_value_letter(const xh_value *value);
/* The reverse of xh_value_letter, xh_value_name and xh_value_text. `value` points to `name` and
 * `text` afterwards. False if the letter is unknown or the text is not of its type. */
bool xh_parse_value(xh_value *value, char letter, const char *name, const char *text);

/* For keeping values after their batch is gone. The block has xh_packed_size bytes and is aligned
 * as for an xh_value. It may be moved or stored; xh_unpack_values makes it usable where it lies. */
size_t xh_packed_size(xh_array values);
void xh_pack_values(void *block, xh_array values);
xh_array xh_unpack_values(void *block, uint32_t count);

XH_END_KIT
#endif
