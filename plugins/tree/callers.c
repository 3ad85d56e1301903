// The bottom-up tree.
#include "tree.h"
#include <xhost/kit/map.h>
#include <xhost/kit/walk.h>

// Each path of the function costs a step for each of its callers, which in a deep recursion is the
// square of the depth. docs/limits.md has this limit.
enum { MOST_STEPS = 1 << 24 };

typedef struct inverter {
  node_list *nodes;
  xh_map roots;    // by thread and function
  xh_map children; // by parent and function
} inverter;

static xh_wide add_wide(xh_wide left, xh_wide right) {
  uint64_t low = left.low + right.low;
  return (xh_wide){low,
                   xh_add_saturating(xh_add_saturating(left.high, right.high), low < left.low)};
}

static uint64_t larger(uint64_t left, uint64_t right) { return left > right ? left : right; }

static void add_figures(xh_node *to, const xh_node *from) {
  to->count += from->count;
  to->leaf_count += from->leaf_count;
  to->unwound_count += from->unwound_count;
  to->partial_count += from->partial_count;
  to->sum = xh_add_saturating(to->sum, from->sum);
  to->self = xh_add_saturating(to->self, from->self);
  to->min = xh_least(to->min, from->min);
  to->max = larger(to->max, from->max);
  to->self_min = xh_least(to->self_min, from->self_min);
  to->self_max = larger(to->self_max, from->self_max);
  to->squares = add_wide(to->squares, from->squares);
  to->self_squares = add_wide(to->self_squares, from->self_squares);
}

// The node below `parent` for the function of `original`. XH_NONE when memory runs out.
static uint32_t node_below(inverter *self, uint32_t parent, const xh_node *original) {
  xh_map *known = parent == XH_NONE ? &self->roots : &self->children;
  uint64_t key = xh_pair_key(parent == XH_NONE ? original->thread : parent, original->function);
  uint32_t index = xh_map_find(known, key);
  if (index != XH_NONE)
    return index;
  index = (uint32_t)self->nodes->count;
  xh_node node = {.min = UINT64_MAX,
                  .self_min = UINT64_MAX,
                  .function = original->function,
                  .thread = original->thread,
                  .parent = parent};
  if (!XH_PUSH(*self->nodes, node) || !xh_map_put(known, key, index))
    return XH_NONE;
  xh_link_node(self->nodes->items, index);
  return index;
}

static bool add_chain(inverter *self, xh_array nodes, const xh_node *callee, uint64_t levels) {
  uint32_t index = XH_NONE;
  for (const xh_node *node = callee;; node = XH_AT(xh_node, nodes, node->parent)) {
    index = node_below(self, index, node);
    if (index == XH_NONE)
      return false;
    add_figures(&self->nodes->items[index], callee);
    if (--levels == 0 || node->parent == XH_NONE)
      return true;
  }
}

static uint64_t count_steps(xh_array nodes, xh_wanted *wanted, uint64_t levels) {
  uint64_t steps = 0;
  XH_EACH (xh_node, node, nodes)
    if (xh_is_wanted(wanted, node->function))
      steps += xh_least(node->depth + 1, levels);
  return steps;
}

static uint64_t affordable_levels(const view *tree, xh_array nodes, xh_wanted *wanted) {
  if (count_steps(nodes, wanted, tree->levels) <= MOST_STEPS)
    return tree->levels;
  uint64_t levels = 1;
  while (count_steps(nodes, wanted, 2 * levels) <= MOST_STEPS)
    levels *= 2;
  xh_report(
      tree->host, XH_WARNING,
      "the function lies on too many deep paths to follow each to its root; showing %s levels",
      xh_count_label(levels).text);
  return levels;
}

// Parents come before their children. False when memory runs out.
static bool note_recursion(const view *tree, xh_array nodes, xh_wanted *wanted) {
  XH_VECTOR(uint32_t) nearest = {0}; // by node: the wanted function at or above it, or 0
  bool has_room = true, is_nested = false;
  XH_EACH (xh_node, node, nodes) {
    uint32_t above = node->parent < nearest.count ? nearest.items[node->parent] : 0;
    is_nested |= above && above == node->function;
    has_room =
        has_room && XH_PUSH(nearest, xh_is_wanted(wanted, node->function) ? node->function : above);
  }
  free(nearest.items);
  if (is_nested)
    xh_report(tree->host, XH_NOTE,
              "the function is recursive and each level counts, so totals may exceed the whole");
  return has_room;
}

bool invert(const view *tree, xh_array nodes, xh_wanted *wanted, node_list *inverted) {
  uint64_t levels = affordable_levels(tree, nodes, wanted);
  inverter self = {.nodes = inverted};
  bool has_room = note_recursion(tree, nodes, wanted);
  XH_EACH (xh_node, node, nodes)
    if (has_room && xh_is_wanted(wanted, node->function))
      has_room = add_chain(&self, nodes, node, levels);
  xh_map_deinit(&self.roots);
  xh_map_deinit(&self.children);
  return has_room;
}
