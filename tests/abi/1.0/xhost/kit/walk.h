/* A depth-first walk over a call tree, parents first, that works at any depth.
 *
 *   xh_walk walk;
 *   xh_walk_init(&walk, host, nodes, XH_WALK_BY_SUM);
 *   for (const xh_node *node; (node = xh_walk_next(&walk));)
 *     if (node->sum < least)
 *       xh_walk_skip(&walk);
 *   return xh_walk_deinit(&walk) ? XH_OK : xh_out_of_memory(host);
 */
#ifndef XHOST_KIT_WALK_H
#define XHOST_KIT_WALK_H

#include <xhost/kit/vector.h>
#include <xhost/results.h>

XH_BEGIN_KIT

/* Orders of siblings. Roots are first grouped by process and thread id; ties go by function id. */
#define XH_WALK_FIRST_CALLED 0u
#define XH_WALK_BY_NAME 1u
#define XH_WALK_BY_SUM 2u      /* largest first */
#define XH_WALK_LAST_CALLED 3u /* but roots as first called, which is llvm-xray's order */

typedef struct xh_walk {
  uint32_t index; /* of the node that was returned last */

  /* The rest is private. */
  bool failed;
  uint32_t order;
  uint32_t descend_to;
  const xh_host *host;
  xh_array nodes;
  XH_VECTOR(struct xh_walk_entry) pending;
} xh_walk;

/* `nodes` is a tree from the results service. */
void xh_walk_init(xh_walk *walk, const xh_host *host, xh_array nodes, uint32_t order);
/* NULL at the end, or when memory runs out. */
const xh_node *xh_walk_next(xh_walk *walk);
/* Leaves out all that is below the node that was returned last. */
void xh_walk_skip(xh_walk *walk);
/* False if the walk ended early because memory ran out. */
bool xh_walk_deinit(xh_walk *walk);

/* For a tree of the plugin's own: sets the depth and the links of a new last node from its
 * `parent`. Siblings are then in no particular order. */
void xh_link_node(xh_node *nodes, uint32_t index);

XH_END_KIT
#endif
