/* Numbers call paths as they are first entered. A path's number is its node in the merged tree. */
#ifndef RESULTS_PATHS_H
#define RESULTS_PATHS_H

#include "base/failure.h"

#include <pthread.h>
#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

typedef struct call_path {
  uint32_t parent;
  uint32_t function;
} call_path;

/* One thread at a time may number paths, while any may call paths_get. */
typedef struct path_table {
  uint32_t levels; /* deeper calls get no path */
  xh_map numbers;
  pthread_mutex_t lock; /* of `paths` */
  XH_VECTOR(call_path) paths;
} path_table;

void paths_init(path_table *table);
void paths_deinit(path_table *table);

/* XH_NONE if the path has no number yet. A root's parent is XH_NONE. */
static inline uint32_t paths_find(const path_table *table, uint32_t parent, uint32_t function) {
  return xh_map_find(&table->numbers, xh_pair_key(parent, function));
}

/* The same, but tries `guess` first. A program tends to enter paths in the order in which it first
 * did, so the number after the last one is often right, and is near at hand in memory. */
static inline uint32_t paths_find_from(const path_table *table, uint32_t guess, uint32_t parent,
                                       uint32_t function) {
  if (guess < table->paths.count && table->paths.items[guess].parent == parent &&
      table->paths.items[guess].function == function)
    return guess;
  return paths_find(table, parent, function);
}

/* The path's number, old or new. XH_NONE after a failure. */
uint32_t paths_number(path_table *table, uint32_t parent, uint32_t function, failure *error);
/* For a table that is never searched: numbers a path that is known to be new. */
uint32_t paths_append(path_table *table, uint32_t parent, uint32_t function, failure *error);
call_path paths_get(path_table *table, uint32_t number);

/* Whether a tree of `count` nodes may have one more. */
bool tree_may_grow(size_t count, failure *error);

#endif
