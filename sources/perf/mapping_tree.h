/* The mappings of an address space, as a tree that any number of owners can share. A change copies
 * the shared nodes on its path and leaves the other owners' trees as they were. So a fork costs
 * nothing, and a worker can search the tree of an earlier moment while later ones are made. */
#ifndef PERF_MAPPING_TREE_H
#define PERF_MAPPING_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct mapping {
  uint64_t start;
  uint64_t end;
  uint64_t offset;
  uint32_t file; /* XH_NONE for memory that no file backs */
  bool is_data;
} mapping;

/* NULL is an empty one. */
typedef struct mapping_tree mapping_tree;

/* What all trees share. Zero it. One thread at a time may use it, and with it the trees' owners. */
typedef struct mapping_forest {
  size_t node_count;
  uint64_t chance;
} mapping_forest;

mapping_tree *mapping_tree_share(mapping_tree *tree);
void mapping_tree_release(mapping_forest *forest, mapping_tree *tree);

/* Hides what the mapping overlaps. False when memory runs out; the tree may then lack some. */
bool mapping_tree_add(mapping_forest *forest, mapping_tree **tree, mapping added);

/* Any mapping that overlaps the range, or NULL. Any thread may ask a tree that it keeps alive. */
const mapping *mapping_tree_find(const mapping_tree *tree, uint64_t start, uint64_t end);

#endif
