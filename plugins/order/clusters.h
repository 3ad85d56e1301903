/* Lays functions out so that callers and their callees are neighbours. A zeroed graph is empty. */
#ifndef ORDER_CLUSTERS_H
#define ORDER_CLUSTERS_H

#include <xhost/kit/vector.h>

typedef struct routine {
  const char *symbol;
  uint64_t size;
  uint64_t heat;
  uint64_t first_call; /* its time, for the order of start-up */
} routine;

typedef struct arc {
  uint32_t caller; /* indexes among the routines */
  uint32_t callee;
  uint64_t count;
} arc;

typedef struct call_graph {
  XH_VECTOR(routine) routines;
  XH_VECTOR(arc) arcs; /* one pair may have several */
} call_graph;

/* Puts the routines in order, after which the arcs mean nothing. False when memory runs out. */
bool sort_into_clusters(call_graph *graph);

#endif
