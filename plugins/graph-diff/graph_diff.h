// Two call graphs joined into one, and the writers that draw it.
#ifndef GRAPH_DIFF_H
#define GRAPH_DIFF_H

#include <xhost/views/figures.h>
#include <xhost/views/prune.h>
#include <xhost/xhost.h>

enum { OLD, NEW, SIDES };

// A function or an edge. A side that lacks it has NULL.
typedef struct pair {
  const xh_stats *stats[SIDES];
} pair;

typedef struct comparison {
  const xh_host *sides[SIDES];
  xh_graph graph; // vertices by name; each weighs as much as its time changed
  XH_VECTOR(pair) vertices;
  XH_VECTOR(pair) edges;
} comparison;

// Fills in all but `sides`. False when memory runs out.
bool join_graphs(comparison *both);
void comparison_deinit(comparison *both);

static inline bool is_on_both_sides(pair item) { return item.stats[OLD] && item.stats[NEW]; }

// New / old - 1, which is infinite from 0 to more. NaN unless both sides have finished calls.
double change_of(const comparison *both, pair item, xh_figure figure);

typedef struct drawing {
  uint32_t edge_label; // each an xh_figure
  uint32_t edge_colour;
  uint32_t vertex_label;
  uint32_t vertex_colour;
  uint64_t name_width;
} drawing;

void put_bridges(xh_output *out, const xh_graph *graph);
void write_dot(xh_output *out, const comparison *both, drawing style);
void write_llvm_dot(xh_output *out, const comparison *both, drawing style);

#endif
