/* Numbers distinct byte strings from 0 as they are first seen, and keeps a copy of each. A zeroed
 * table is empty. */
#ifndef XHOST_KIT_STRINGS_H
#define XHOST_KIT_STRINGS_H

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

typedef struct xh_strings {
  XH_VECTOR(xh_text) texts; /* each ends in NUL, and stays where it is until xh_strings_deinit */
  xh_map by_hash;
} xh_strings;

/* The size of the UTF-8 byte order mark that the text begins with, or 0. */
size_t xh_byte_order_mark(const void *bytes, size_t size);

/* The same on every machine of one byte order. */
uint64_t xh_hash_bytes(const void *bytes, size_t size);

/* The string's number, or XH_NONE if it has none yet. */
uint32_t xh_strings_find(const xh_strings *strings, const void *bytes, size_t size);
/* The string's number, old or new. XH_NONE when memory runs out. */
uint32_t xh_strings_number(xh_strings *strings, const void *bytes, size_t size);
/* The table's own copy of a C string. NULL when memory runs out. */
const char *xh_strings_keep(xh_strings *strings, const char *text);
void xh_strings_deinit(xh_strings *strings);

XH_END_KIT
#endif
