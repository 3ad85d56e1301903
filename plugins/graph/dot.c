// The graph as xhost draws it.
#include "graph.h"

#include <xhost/views/dot.h>

static void put_edge(const drawing *picture, const xh_edge *edge, const xh_stats *stats) {
  xh_output *out = picture->out;
  style chosen = picture->edges.chosen;
  put_arrow(picture, edge->from, edge->to);
  if (stats->count == 0) {
    xh_put(out, " [style=dashed label=\"open\"];\n");
    return;
  }
  xh_put(out, " [label=\"");
  xh_put(out, xh_figure_label(picture->host, stats, chosen.label).text);
  xh_put_char(out, '"');
  if (chosen.colour)
    xh_printf(out, " color=\"#%06X\"", colour_of(&picture->edges, stats));
  xh_put(out, "];\n");
}

static void put_vertex(const drawing *picture, uint32_t vertex) {
  xh_output *out = picture->out;
  style chosen = picture->vertices.chosen;
  const xh_stats *stats = vertex_stats(picture, vertex);
  const char *name = xh_name_of(picture->host, stats->function);
  put_vertex_id(picture, vertex);
  xh_put(out, " [label=\"");
  xh_put_dot_name(out, name, picture->name_width);
  if (chosen.label) {
    xh_put(out, "\\n");
    xh_put(out, stats->count ? xh_figure_label(picture->host, stats, chosen.label).text : "open");
  }
  if (picture->name_width && strlen(name) > picture->name_width) {
    xh_put(out, "\" tooltip=\"");
    xh_put_dot_name(out, name, 0);
  }
  xh_put_char(out, '"');
  if (chosen.colour && stats->count)
    xh_put_dot_fill(out, colour_of(&picture->vertices, stats));
  xh_put(out, picture->graph.vertices.items[vertex].is_focus ? " penwidth=3];\n" : "];\n");
}

void write_dot(const drawing *picture) {
  const xh_graph *graph = &picture->graph;
  xh_put(picture->out, "digraph xhost {\n" XH_DOT_STYLE);
  if (picture->edges.chosen.colour)
    xh_put(picture->out, XH_DOT_STYLE_FOR_PALE_EDGES);
  for (size_t i = 0; i < graph->edges.count; i++)
    if (graph->edges.items[i].is_kept)
      put_edge(picture, &graph->edges.items[i], XH_AT(xh_stats, picture->edges.stats, i));
  put_bridges(picture);
  xh_put(picture->out, XH_DOT_ROOT);
  for (uint32_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].is_kept)
      put_vertex(picture, i);
  xh_put(picture->out, "}\n");
}
