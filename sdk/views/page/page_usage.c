// Adds up a call tree by function, and by caller and callee.
#include "parts.h"

#include <xhost/kit/walk.h>

typedef struct level {
  uint32_t function; // indexes of rows
  uint32_t edge;
} level;

typedef struct counter {
  const xh_flame *tree;
  usages *functions;
  usages *edges;
  XH_VECTOR(level) path;
} counter;

static uint32_t row_for(const xh_host *host, usages *table, uint32_t caller, uint32_t function) {
  uint32_t number = xh_map_number(&table->numbers, xh_pair_key(caller, function));
  if (number != table->rows.count)
    return number;
  usage row = {.function = function,
               .caller = caller,
               .id = xh_function_of(host, function)->id,
               .caller_id = xh_function_of(host, caller)->id};
  return XH_PUSH(table->rows, row) ? number : XH_NONE;
}

static void enter(usage *row, const xh_node *node, uint64_t width) {
  row->count = xh_add_saturating(row->count, node->count);
  row->self = xh_add_saturating(row->self, node->self);
  row->max = node->max > row->max ? node->max : row->max;
  row->unwound_count += node->unwound_count;
  row->partial_count += node->partial_count;
  if (row->times_on_path++ == 0)
    row->total = xh_add_saturating(row->total, width);
}

static bool count_node(counter *self, const xh_node *node, uint64_t width) {
  while (self->path.count > node->depth) {
    level left = self->path.items[--self->path.count];
    self->functions->rows.items[left.function].times_on_path--;
    self->edges->rows.items[left.edge].times_on_path--;
  }
  const xh_host *host = self->tree->names->host;
  uint32_t caller = node->depth ? XH_AT(xh_node, self->tree->nodes, node->parent)->function : 0;
  size_t known_edges = self->edges->rows.count;
  level here = {row_for(host, self->functions, 0, node->function),
                row_for(host, self->edges, caller, node->function)};
  if (here.function == XH_NONE || here.edge == XH_NONE || !XH_PUSH(self->path, here))
    return false;
  usage *functions = self->functions->rows.items;
  enter(&functions[here.function], node, width);
  enter(&self->edges->rows.items[here.edge], node, width);
  if (here.edge == known_edges) {
    functions[here.function].callers++;
    if (node->depth)
      functions[self->path.items[node->depth - 1].function].callees++;
  }
  return true;
}

static int compare_usages(const void *left_item, const void *right_item) {
  const usage *left = left_item, *right = right_item;
  if (left->total != right->total)
    return XH_COMPARE(right->total, left->total);
  return left->id != right->id ? XH_COMPARE(left->id, right->id)
                               : XH_COMPARE(left->caller_id, right->caller_id);
}

static void settle(usages *table) {
  xh_map_deinit(&table->numbers);
  XH_SORT(table->rows, compare_usages);
}

bool xh_page_count_usage(const xh_flame *tree, uint32_t thread, usages *functions, usages *edges) {
  counter self = {.tree = tree, .functions = functions, .edges = edges};
  xh_walk walk;
  xh_walk_init(&walk, tree->names->host, tree->nodes, XH_WALK_FIRST_CALLED);
  bool ok = true;
  for (const xh_node *node; ok && (node = xh_walk_next(&walk));) {
    if (thread == XH_NONE || node->thread == thread)
      ok = count_node(&self, node, tree->widths.items[walk.index]);
    else
      xh_walk_skip(&walk);
  }
  settle(functions);
  settle(edges);
  free(self.path.items);
  return xh_walk_deinit(&walk) && ok;
}
