/* Writes the values of calls and samples. */
#ifndef XHOST_KIT_VALUES_H
#define XHOST_KIT_VALUES_H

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

XH_END_KIT
#endif
