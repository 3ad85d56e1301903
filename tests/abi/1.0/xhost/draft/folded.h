/* Folded stacks, as flame graph tools read them: a line such as "main;parse;read 120" for each call
 * path. The figure is self time in ticks, or the samples that ended there. */
#ifndef XHOST_DRAFT_FOLDED_H
#define XHOST_DRAFT_FOLDED_H

#include <xhost/kit/walk.h>
#include <xhost/output.h>

XH_BEGIN_KIT

#define XH_FOLDED_COUNTS 0x1u /* the number of calls in place of self time */
#define XH_FOLDED_ZEROS 0x2u  /* also the lines whose figure is 0 */

/* [finish] `nodes` is a tree from the results service, and `order` is XH_WALK_*. Paths in thread
 * trees begin with a frame such as "thread_5", or "thread_4:5" if ids repeat. In names, ';' becomes
 * ':', and a space before a final number becomes '_'. False when memory runs out. */
bool xh_put_folded(xh_output *out, const xh_host *host, xh_array nodes, uint32_t order,
                   uint32_t flags);

XH_END_KIT
#endif
