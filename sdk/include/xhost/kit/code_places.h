/* For sources whose samples name their frames, but also say where the code lies. */
#ifndef XHOST_KIT_CODE_PLACES_H
#define XHOST_KIT_CODE_PLACES_H

#include <stdbool.h>
#include <xhost/kit/write.h>
#include <xhost/source.h>

XH_BEGIN_KIT

/* Turns an offset in a module's file into an address. `segments` is from xh_feed.segments. If none
 * of them holds it, it stays an offset, and is flagged so. */
xh_address xh_address_at_offset(uint32_t module, xh_array segments, uint64_t offset);
bool xh_segments_hold(xh_array segments, uint64_t address);

/* The function of this name, whose address is unknown; `module` may be 0. 0 after a failure. */
uint32_t xh_function_named(const xh_feed *feed, uint32_t module, xh_text name);
/* The one function for all code without names in the file at `path`, as in "[libc.so.6]". Without
 * a path it is "[unknown]". */
uint32_t xh_nameless_function(const xh_feed *feed, uint32_t module, const char *path);

XH_END_KIT
#endif
