// The difference as xhost draws it.
#include "graph_diff.h"

#include <math.h>
#include <xhost/views/colours.h>
#include <xhost/views/dot.h>

static void put_values(xh_output *out, const comparison *both, pair item, xh_figure figure) {
  for (int side = OLD; side < SIDES; side++) {
    const xh_stats *stats = item.stats[side];
    xh_put(out, !stats         ? "none"
                : stats->count ? xh_figure_label(both->sides[side], stats, figure).text
                               : "open");
    xh_put(out, side == OLD ? " \xe2\x86\x92 " : "");
  }
}

static void put_change(xh_output *out, const comparison *both, pair item, xh_figure figure) {
  double change = change_of(both, item, figure);
  if (!is_on_both_sides(item))
    xh_put(out, item.stats[OLD] ? "removed" : "added");
  else if (isinf(change))
    xh_put(out, "from 0");
  else if (!isnan(change))
    xh_printf(out, change == 0 ? "%.2f%%" : "%+.2f%%", 100 * change);
  else if (figure)
    xh_put(out, "open");
}

// Doubling and halving get equally strong colours, and more is magenta.
static uint32_t colour_of(const comparison *both, pair item, xh_figure figure) {
  if (!is_on_both_sides(item))
    return xh_change_colour(item.stats[OLD] ? 1 : -1);
  double change = change_of(both, item, figure);
  return xh_change_colour(isnan(change) ? 0 : -log2(1 + change));
}

static void put_edge(xh_output *out, const comparison *both, size_t index, drawing style) {
  const xh_edge *edge = &both->graph.edges.items[index];
  pair item = both->edges.items[index];
  xh_printf(out, "F%u -> F%u [label=\"", edge->from, edge->to);
  put_change(out, both, item, style.edge_label);
  if (style.edge_label) {
    xh_put(out, "\" labeltooltip=\"");
    put_values(out, both, item, style.edge_label);
  }
  if (style.edge_colour || !is_on_both_sides(item))
    xh_printf(out, "\" color=\"#%06X", colour_of(both, item, style.edge_colour));
  xh_put(out, "\"];\n");
}

static void put_vertex(xh_output *out, const comparison *both, size_t index, drawing style) {
  const xh_vertex *vertex = &both->graph.vertices.items[index];
  pair item = both->vertices.items[index];
  xh_printf(out, "F%zu [label=\"", index);
  xh_put_dot_name(out, vertex->name, style.name_width);
  if (style.vertex_label) {
    xh_put(out, "\\n");
    put_change(out, both, item, style.vertex_label);
    xh_put(out, ": ");
    put_values(out, both, item, style.vertex_label);
  }
  xh_put(out, "\" tooltip=\"");
  xh_put_dot_name(out, vertex->name, 0);
  xh_put_char(out, '"');
  if (style.vertex_colour || !is_on_both_sides(item))
    xh_put_dot_fill(out, colour_of(both, item, style.vertex_colour));
  xh_put(out, vertex->is_focus ? " penwidth=3];\n" : "];\n");
}

void write_dot(xh_output *out, const comparison *both, drawing style) {
  const xh_graph *graph = &both->graph;
  xh_put(out, "digraph xhost_diff {\n" XH_DOT_STYLE);
  xh_put(out, style.edge_colour ? XH_DOT_STYLE_FOR_PALE_EDGES : "");
  for (size_t i = 0; i < graph->edges.count; i++)
    if (graph->edges.items[i].is_kept)
      put_edge(out, both, i, style);
  put_bridges(out, graph);
  xh_put(out, XH_DOT_ROOT);
  for (size_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].is_kept)
      put_vertex(out, both, i, style);
  xh_put(out, "}\n");
}

void put_bridges(xh_output *out, const xh_graph *graph) {
  for (size_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].bridge != XH_NONE)
      xh_printf(out, "F%u -> F%zu" XH_DOT_BRIDGE, graph->vertices.items[i].bridge, i);
}
