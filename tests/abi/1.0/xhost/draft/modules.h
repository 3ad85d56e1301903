/* Choosing the one binary that an analysis of addresses looks at. Both functions are [finish], and
 * need XH_WANT_RANGES. */
#ifndef XHOST_DRAFT_MODULES_H
#define XHOST_DRAFT_MODULES_H

#include <xhost/results.h>

XH_BEGIN_KIT

/* The most sampled of the user's binaries, or without -m of all files. A note says which, unless
 * the user named just one. 0 after reporting why there is none: if the user's have no samples, the
 * error lists the files that have some. */
uint32_t xh_choose_module(const xh_host *host);

/* The same choice without any message, for a plugin that can do without. */
uint32_t xh_find_module(const xh_host *host);

XH_END_KIT
#endif
