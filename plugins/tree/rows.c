// Which nodes are shown, and in what order.
#include "tree.h"
#include <xhost/kit/walk.h>

// The merged tree's XH_NONE wraps round to 0.
static uint32_t slot_of(const xh_node *node) { return node->thread + 1; }

// By slot, the sum of the roots. NULL when memory runs out.
static uint64_t *sum_roots(const xh_host *host, xh_array nodes) {
  uint64_t *wholes = calloc((size_t)xh_traces(host)->thread_count(host) + 1, sizeof *wholes);
  if (!wholes)
    return NULL;
  XH_EACH (xh_node, node, nodes)
    if (node->parent == XH_NONE)
      wholes[slot_of(node)] = xh_add_saturating(wholes[slot_of(node)], node->sum);
  return wholes;
}

static bool is_shown(const view *tree, const row *entry) {
  return entry->node->depth < tree->levels &&
         100 * (double)entry->node->sum >= tree->least_percent * (double)entry->whole;
}

// The parent of the next row is the last one, or one of its ancestors.
static uint32_t parent_row(const view *tree, const xh_node *node) {
  uint32_t index = (uint32_t)tree->rows.count - 1;
  while (index != XH_NONE && tree->rows.items[index].node->depth >= node->depth)
    index = tree->rows.items[index].parent;
  return index;
}

// The host may have left out the deeper nodes, so the figures must tell of them.
static void count_hidden(view *tree, xh_array nodes) {
  size_t within_levels = 0;
  XH_EACH (xh_node, node, nodes) {
    within_levels += node->depth < tree->levels;
    tree->has_deeper_paths |=
        !tree->is_inverted && node->depth + 1 == tree->levels && node->self < node->sum;
  }
  tree->small_count = within_levels - tree->rows.count;
}

bool choose_rows(view *tree, xh_array nodes) {
  uint64_t *wholes = sum_roots(tree->host, nodes);
  bool has_room = wholes;
  xh_walk walk;
  xh_walk_init(&walk, tree->host, nodes, XH_WALK_BY_SUM);
  for (const xh_node *node; has_room && (node = xh_walk_next(&walk));) {
    row entry = {.node = node, .whole = wholes[slot_of(node)]};
    if (is_shown(tree, &entry)) {
      entry.parent = parent_row(tree, node);
      has_room = XH_PUSH(tree->rows, entry);
    } else {
      xh_walk_skip(&walk);
    }
  }
  count_hidden(tree, nodes);
  free(wholes);
  return xh_walk_deinit(&walk) && has_room;
}
