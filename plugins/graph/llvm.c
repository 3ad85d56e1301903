// The graph in llvm-xray's layout.
#include "graph.h"

#include <xhost/kit/names.h>
#include <xhost/views/dot.h>

enum { NAME_SIZE = 40 };

static void put_figure(const drawing *picture, const layer *part, const xh_stats *stats) {
  xh_figure figure = part->chosen.label;
  if (figure == XH_FIGURE_COUNT)
    xh_put_unsigned(picture->out, stats->count);
  else if (figure != XH_FIGURE_NONE)
    xh_printf(picture->out, "%e", xh_figure_in_seconds(picture->host, stats, figure));
}

static void end_line(const drawing *picture, const layer *part, const xh_stats *stats) {
  if (part->chosen.colour)
    xh_printf(picture->out, "\" color=\"#%06X", colour_of(picture, part, stats));
  xh_put(picture->out, "\"];\n");
}

static void put_vertex(const drawing *picture, uint32_t vertex) {
  xh_output *out = picture->out;
  const xh_stats *stats = vertex_stats(picture, vertex);
  const char *name = xh_name_of(picture->host, stats->function);
  put_vertex_id(picture, vertex);
  if (picture->vertices.chosen.label) {
    xh_put(out, " [label=\"{");
    xh_put_truncated(out, xh_put_dot_field, name, NAME_SIZE);
    xh_put_char(out, '|');
    put_figure(picture, &picture->vertices, stats);
    xh_put_char(out, '}');
  } else {
    xh_put(out, " [label=\"");
    xh_put_truncated(out, xh_put_dot, name, NAME_SIZE);
  }
  end_line(picture, &picture->vertices, stats);
}

void write_llvm_dot(const drawing *picture) {
  const xh_graph *graph = &picture->graph;
  xh_put(picture->out, "digraph xray {\n");
  if (picture->vertices.chosen.label)
    xh_put(picture->out, "node [shape=record];\n");
  for (size_t i = 0; i < graph->edges.count; i++) {
    const xh_edge *edge = &graph->edges.items[i];
    const xh_stats *stats = XH_AT(xh_stats, picture->edges.stats, i);
    if (!edge->is_kept || stats->count == 0)
      continue;
    put_arrow(picture, edge->from, edge->to);
    xh_put(picture->out, " [label=\"");
    put_figure(picture, &picture->edges, stats);
    end_line(picture, &picture->edges, stats);
  }
  put_bridges(picture);
  for (uint32_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].is_kept)
      put_vertex(picture, i);
  xh_put(picture->out, "}\n");
}
