// Two call graphs joined into one, and the writers that draw it.
#ifndef GRAPH_DIFF_H
#define GRAPH_DIFF_H

#include <xhost/views/dot.h>
#include <xhost/views/sides.h>
#include <xhost/xhost.h>

enum { OLD, NEW, SIDES };

// A function or an edge. A side that lacks it has NULL.
typedef struct pair {
  const xh_stats *stats[SIDES];
  const xh_stats *callee[SIDES]; // of a function, its own stats
} pair;

typedef struct comparison {
  const xh_host *sides[SIDES];
  bool counts_samples;    // since one side has no weights
  bool adds_nested_calls; // in sums, as llvm-xray does
  xh_graph graph;         // vertices by name; each weighs as much as its time changed
  XH_VECTOR(pair) vertices;
  XH_VECTOR(pair) edges;
} comparison;

// Fills in the graph, the vertices and the edges. False when memory runs out.
bool join_graphs(comparison *both);
void comparison_deinit(comparison *both);

static inline bool is_on_both_sides(pair item) { return item.stats[OLD] && item.stats[NEW]; }

// The side must have the item.
xh_stats drawn_stats(const comparison *both, pair item, int side);

// New / old - 1, which is infinite from 0 to more. NaN unless both sides have finished calls.
double change_of(const comparison *both, pair item, xh_figure figure);

typedef struct drawing {
  xh_dot_figures shown;
  uint64_t name_width;
} drawing;

void put_bridges(xh_output *out, const xh_graph *graph);
// False when memory runs out.
bool write_dot(const xh_host *host, const comparison *both, drawing style);
void write_llvm_dot(xh_output *out, const comparison *both, drawing style);

#endif
