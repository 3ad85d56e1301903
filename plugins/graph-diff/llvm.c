// The difference in llvm-xray's layout, which knows nothing of open calls.
#include "graph_diff.h"

#include <math.h>
#include <stdio.h>
#include <xhost/kit/names.h>
#include <xhost/views/colours.h>
#include <xhost/views/dot.h>

static pair finished_part(pair item) {
  for (int side = OLD; side < SIDES; side++)
    if (item.stats[side] && item.stats[side]->count == 0)
      item.stats[side] = NULL;
  return item;
}

static xh_label colour_of(const comparison *both, pair item, xh_figure figure) {
  xh_label colour = {"black"};
  double change = change_of(both, item, figure);
  if (!is_on_both_sides(item))
    snprintf(colour.text, sizeof colour.text, item.stats[OLD] ? "#FF0000" : "#00FF00");
  else if (!isnan(change))
    snprintf(colour.text, sizeof colour.text, "#%06X", xh_change_colour(change));
  return colour;
}

static void put_change(xh_output *out, double change) {
  if (isinf(change))
    xh_put(out, "from 0");
  else if (!isnan(change))
    xh_printf(out, "%.2f%%", 100 * change);
}

static void put_end_name(xh_output *out, const comparison *both, uint32_t vertex) {
  xh_put_dot_tooltip_name(out, vertex ? both->graph.vertices.items[vertex].name : "F0", 0);
}

static void put_edge(xh_output *out, const comparison *both, size_t index, drawing style) {
  const xh_edge *edge = &both->graph.edges.items[index];
  pair item = finished_part(both->edges.items[index]);
  if (!edge->is_kept || (!item.stats[OLD] && !item.stats[NEW]))
    return;
  xh_printf(out, "F%u -> F%u [tooltip=\"", edge->from, edge->to);
  put_end_name(out, both, edge->from);
  xh_put(out, " -> ");
  put_end_name(out, both, edge->to);
  xh_put(out, "\" label=\"");
  put_change(out, change_of(both, item, style.shown.edge_label));
  xh_label colour = colour_of(both, item, style.shown.edge_colour);
  double growth = change_of(both, item, style.shown.edge_colour);
  xh_printf(out, "\" color=\"%s\" labelfontcolor=\"%s\" penwidth=%.2f]\n", colour.text, colour.text,
            isfinite(growth) && growth > 1 ? growth : 1);
}

static void put_vertex(xh_output *out, const comparison *both, size_t index, drawing style) {
  pair item = both->vertices.items[index];
  double change = change_of(both, item, style.shown.vertex_label);
  xh_printf(out, "F%zu [label=\"%s", index, isnan(change) ? "" : "{");
  bool is_capped = style.name_width > XH_DOT_LONGEST_NAME;
  xh_put_truncated(out, style.shown.vertex_label ? xh_put_dot_field : xh_put_dot,
                   both->graph.vertices.items[index].name,
                   is_capped ? XH_DOT_LONGEST_NAME : (size_t)style.name_width);
  if (!isnan(change)) {
    xh_put_char(out, '|');
    put_change(out, change);
    xh_put_char(out, '}');
  }
  xh_printf(out, "\" color=\"%s\"]\n", colour_of(both, item, style.shown.vertex_colour).text);
}

void write_llvm_dot(xh_output *out, const comparison *both, drawing style) {
  xh_put(out, "digraph xrayDiff {\n");
  xh_put(out, style.shown.vertex_label ? "node [shape=record]\n" : "");
  for (size_t i = 0; i < both->edges.count; i++)
    put_edge(out, both, i, style);
  put_bridges(out, &both->graph);
  xh_put(out, "F0 [label=\"F0\"]\n");
  for (size_t i = 1; i < both->vertices.count; i++)
    if (both->graph.vertices.items[i].is_kept)
      put_vertex(out, both, i, style);
  xh_put(out, "}\n");
}
