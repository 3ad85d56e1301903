/* Function names: escaped once, shortened, and matched. */
#ifndef XHOST_KIT_NAMES_H
#define XHOST_KIT_NAMES_H

#include <xhost/kit/escape.h>
#include <xhost/kit/vector.h>

XH_BEGIN_KIT

/* Set `host` and `escape`, and zero the rest. */
typedef struct xh_names {
  const xh_host *host;
  xh_escaper escape;
  XH_VECTOR(xh_text) by_function;
} xh_names;

/* The function's escaped name, valid until xh_names_deinit. Its bytes are NULL when memory runs
 * out. */
xh_text xh_escaped_name(xh_names *names, uint32_t function);
void xh_names_deinit(xh_names *names);

/* How many characters UTF-8 text has. */
size_t xh_text_width(const char *text);

/* As xh_put_plain, in at most `width` characters; 0 means any. Template arguments go first, from
 * the innermost out, then parameters, then the front. */
void xh_put_fitted(xh_output *out, const char *name, size_t width);

/* Escapes the name; of one longer than `size` bytes, the whole characters among those, and "...".
 */
void xh_put_truncated(xh_output *out, xh_escaper escape, const char *name, size_t size);

/* The name without return type, template arguments, parameters and qualifiers, as in
 * "std::vector::push_back". It is not escaped, and is valid until `buffer` is next used. */
const char *xh_short_name(xh_buffer *buffer, const char *name);

/* Whether a user who types `wanted` means this function: by its name as shown, its symbol, its id
 * with or without '#', or its name without return type, template arguments and parameters. */
bool xh_function_is(const xh_host *host, uint32_t function, const char *wanted);

XH_END_KIT
#endif
