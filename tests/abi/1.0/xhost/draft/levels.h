/* Cuts a call tree to its first levels. A format that spells out each path needs that, since a deep
 * recursion takes the square of its depth there. */
#ifndef XHOST_DRAFT_LEVELS_H
#define XHOST_DRAFT_LEVELS_H

#include <xhost/kit/vector.h>
#include <xhost/results.h>

XH_BEGIN_KIT

typedef XH_VECTOR(xh_node) xh_node_list;

/* [finish] 0 if all paths can be spelled out. Otherwise how many levels can, after a warning. */
uint64_t xh_levels_to_spell(const xh_host *host, xh_array nodes);

/* Unless `levels` is 0, points `tree` at a copy in which all that lies deeper is self time of the
 * last level. The caller frees the items of `copy`. False when memory runs out. */
bool xh_keep_levels(xh_array *tree, uint64_t levels, xh_node_list *copy);

XH_END_KIT
#endif
