// What the graph plugin hands to the writer of each format.
#ifndef GRAPH_H
#define GRAPH_H

#include <xhost/views/figures.h>
#include <xhost/views/prune.h>
#include <xhost/xhost.h>

// How edges, or vertices, are drawn. Each is an xh_figure.
typedef struct style {
  uint32_t label;
  uint32_t colour;
} style;

// The edges or the vertices, but for the root.
typedef struct layer {
  style chosen;
  xh_array stats;
  uint64_t hottest; // the largest figure for the colour, of those that are drawn
} layer;

typedef struct drawing {
  const xh_host *host;
  xh_output *out;
  uint64_t name_width;
  xh_graph graph; // its edges are in the order of their stats, and so are its vertices from 1
  layer edges;
  layer vertices;
  uint32_t *vertex_of;    // by function
  bool adds_nested_calls; // in sums, as llvm-xray does
} drawing;

static inline const xh_stats *vertex_stats(const drawing *picture, uint32_t vertex) {
  return XH_AT(xh_stats, picture->vertices.stats, vertex - 1);
}

// An edge's or a function's stats as they are drawn.
xh_stats drawn_stats(const drawing *picture, const xh_stats *stats);
uint32_t colour_of(const drawing *picture, const layer *part, const xh_stats *stats);
void put_vertex_id(const drawing *picture, uint32_t vertex);
void put_arrow(const drawing *picture, uint32_t from, uint32_t to);
void put_bridges(const drawing *picture);

// False when memory runs out.
bool write_dot(const drawing *picture);
void write_llvm_dot(const drawing *picture);

#endif
