/* A treap: in order by address, and a heap by random rank, which keeps it balanced whatever the
 * order of the mappings. To add one, the tree is split below and above it, and joined again. */
#include "perf/mapping_tree.h"

#include "base/clock.h"

#include <stdlib.h>
#include <xhost/kit/map.h>

struct mapping_tree {
  mapping map;
  mapping_tree *below;
  mapping_tree *above;
  uint32_t rank;
  uint32_t owner_count; // parents count too
};

mapping_tree *mapping_tree_share(mapping_tree *tree) {
  if (tree)
    tree->owner_count++;
  return tree;
}

void mapping_tree_release(mapping_forest *forest, mapping_tree *tree) {
  if (!tree || --tree->owner_count)
    return;
  mapping_tree_release(forest, tree->below);
  mapping_tree_release(forest, tree->above);
  forest->node_count--;
  free(tree);
}

const mapping *mapping_tree_find(const mapping_tree *tree, uint64_t start, uint64_t end) {
  while (tree && (end <= tree->map.start || tree->map.end <= start))
    tree = end <= tree->map.start ? tree->below : tree->above;
  return tree && start < end ? &tree->map : NULL;
}

static mapping_tree *create_node(mapping_forest *forest, mapping map, uint32_t rank) {
  mapping_tree *node = malloc(sizeof *node);
  if (node) {
    *node = (mapping_tree){map, .rank = rank, .owner_count = 1};
    forest->node_count++;
  }
  return node;
}

// Makes the root one that no other owner sees.
static bool make_private(mapping_forest *forest, mapping_tree **tree) {
  mapping_tree *shared = *tree;
  if (shared->owner_count == 1)
    return true;
  mapping_tree *copy = create_node(forest, shared->map, shared->rank);
  if (!copy)
    return false;
  copy->below = mapping_tree_share(shared->below);
  copy->above = mapping_tree_share(shared->above);
  shared->owner_count--;
  *tree = copy;
  return true;
}

// Moves the mappings that start at or above the address to `above`.
static bool split(mapping_forest *forest, mapping_tree **below, uint64_t address,
                  mapping_tree **above) {
  mapping_tree *rest = *below;
  while (rest && make_private(forest, &rest)) {
    mapping_tree ***side = rest->map.start < address ? &below : &above;
    **side = rest;
    *side = rest->map.start < address ? &rest->above : &rest->below;
    rest = **side;
  }
  *below = rest;
  *above = NULL;
  return !rest;
}

// Takes over `above`, all of whose mappings lie above those of the tree.
static bool join(mapping_forest *forest, mapping_tree **tree, mapping_tree *above) {
  mapping_tree *below = *tree;
  while (below && above) {
    bool is_below_first = below->rank > above->rank;
    mapping_tree **first = is_below_first ? &below : &above;
    if (!make_private(forest, first)) {
      *tree = below;
      mapping_tree_release(forest, above);
      return false;
    }
    *tree = *first;
    tree = is_below_first ? &below->above : &above->below;
    *first = *tree;
  }
  *tree = below ? below : above;
  return true;
}

static bool append(mapping_forest *forest, mapping_tree **tree, mapping map) {
  if (map.start >= map.end)
    return true;
  // Ranks shape the tree and no result. If they were known, some order of addresses would be slow.
  if (!forest->chance)
    forest->chance = monotonic_nanoseconds();
  mapping_tree *node = create_node(forest, map, (uint32_t)xh_hash(forest->chance++));
  return node && join(forest, tree, node);
}

static mapping mapping_at(const mapping_tree *tree, uint64_t address, mapping otherwise) {
  const mapping *found = mapping_tree_find(tree, address, address + 1);
  return found ? *found : otherwise;
}

bool mapping_tree_add(mapping_forest *forest, mapping_tree **tree, mapping added) {
  // What is left of the mappings that reach over its ends.
  mapping before = mapping_at(*tree, added.start, added);
  mapping after = mapping_at(*tree, added.end - 1, added);
  before.end = added.start;
  after.offset += added.end - after.start;
  after.start = added.end;
  mapping_tree *hidden = NULL, *above = NULL;
  bool is_good = split(forest, tree, before.start, &hidden) &&
                 split(forest, &hidden, added.end, &above) && append(forest, tree, before) &&
                 append(forest, tree, added) && append(forest, tree, after);
  mapping_tree_release(forest, hidden);
  return join(forest, tree, above) && is_good;
}
