// The graph as xhost draws it. Tooltips have statements of their own, so that the lines of edges
// and functions stay simple to search.
#include "graph.h"

#include <xhost/kit/names.h>
#include <xhost/views/dot.h>
#include <xhost/views/titles.h>

enum { EDGE_TOOLTIP_WIDTH = 60 };

static xh_label label_of(const drawing *picture, const xh_stats *stats, xh_figure figure) {
  xh_stats drawn = drawn_stats(picture, stats);
  return xh_weighed_figure_label(picture->host, xh_metric_of(picture->host), &drawn, figure);
}

static void put_short_tooltip(xh_output *out, const char *name) {
  xh_put_dot_tooltip_name(out, name, EDGE_TOOLTIP_WIDTH);
}

static bool put_edge_tooltips(xh_output *out, xh_names *names, const xh_stats *stats) {
  xh_text caller = stats->caller ? xh_escaped_name(names, stats->caller) : (xh_text){"root", 4};
  xh_text callee = xh_escaped_name(names, stats->function);
  if (!caller.bytes || !callee.bytes)
    return false;
  for (int is_label = 0; is_label <= 1; is_label++) {
    xh_put(out, is_label ? "\" labeltooltip=\"" : "edge [tooltip=\"");
    xh_put_bytes(out, caller.bytes, caller.size);
    xh_put(out, " \xe2\x86\x92 ");
    xh_put_bytes(out, callee.bytes, callee.size);
  }
  xh_put(out, "\"];\n");
  return true;
}

static void put_edge(const drawing *picture, const xh_edge *edge, const xh_stats *stats) {
  xh_output *out = picture->out;
  style chosen = picture->edges.chosen;
  put_arrow(picture, edge->from, edge->to);
  if (stats->count == 0) {
    xh_put(out, " [style=dashed label=\"open\"];\n");
    return;
  }
  bool is_bound = chosen.label == XH_FIGURE_SUM && xh_is_recursive(stats);
  xh_put(out, is_bound ? " [label=\"\xe2\x89\xa4 " : " [label=\"");
  xh_put(out, label_of(picture, stats, chosen.label).text);
  xh_put_char(out, '"');
  if (chosen.colour)
    xh_printf(out, " color=\"#%06X\"", colour_of(picture, &picture->edges, stats));
  xh_put(out, "];\n");
}

static void put_vertex_figure(const drawing *picture, const xh_stats *stats, xh_figure figure) {
  xh_put(picture->out, "\\n");
  xh_put(picture->out, stats->count ? label_of(picture, stats, figure).text : "open");
  if (figure == XH_FIGURE_SUM && xh_is_recursive(stats))
    xh_put(picture->out,
           stats->partial_count ? " so far\\nrecursion counted once" : "\\nrecursion counted once");
}

static void put_vertex(const drawing *picture, uint32_t vertex) {
  xh_output *out = picture->out;
  style chosen = picture->vertices.chosen;
  const xh_stats *stats = vertex_stats(picture, vertex);
  const char *name = xh_name_of(picture->host, stats->function);
  put_vertex_id(picture, vertex);
  xh_put(out, " [label=\"");
  xh_put_dot_name(out, name, picture->name_width);
  if (chosen.label)
    put_vertex_figure(picture, stats, chosen.label);
  if (stats->unwound_count)
    xh_printf(out, "\\n%s unwound", xh_count_label(stats->unwound_count).text);
  xh_put_char(out, '"');
  if (chosen.colour && stats->count)
    xh_put_dot_fill(out, colour_of(picture, &picture->vertices, stats));
  xh_put(out, picture->graph.vertices.items[vertex].is_focus ? " penwidth=3];\n" : "];\n");
  put_vertex_id(picture, vertex);
  xh_put(out, " [tooltip=\"");
  xh_put_dot_tooltip_name(out, name, 0);
  xh_put(out, "\"];\n");
}

static bool put_caption(const drawing *picture) {
  const xh_host *host = picture->host;
  style edges = picture->edges.chosen, vertices = picture->vertices.chosen;
  xh_buffer subject;
  xh_printf(xh_buffer_init(&subject), "%s in ", xh_metric_of(host)->name);
  xh_put_inputs_title(&subject.output, host);
  xh_put_char(&subject.output, '.');
  bool is_written = xh_put_dot_caption(
      picture->out, host, xh_buffer_text(&subject).bytes,
      (xh_dot_figures){edges.label, edges.colour, vertices.label, vertices.colour},
      xh_trace_of(host)->contents & XH_INPUT_SAMPLED, &picture->graph);
  xh_buffer_deinit(&subject);
  return is_written;
}

bool write_dot(const drawing *picture) {
  const xh_graph *graph = &picture->graph;
  xh_put(picture->out, "digraph xhost {\n" XH_DOT_STYLE);
  if (picture->edges.chosen.colour)
    xh_put(picture->out, XH_DOT_STYLE_FOR_PALE_EDGES);
  bool has_room = put_caption(picture);
  xh_names names = {.host = picture->host, .escape = put_short_tooltip};
  for (size_t i = 0; has_room && i < graph->edges.count; i++) {
    const xh_stats *stats = XH_AT(xh_stats, picture->edges.stats, i);
    if (!graph->edges.items[i].is_kept)
      continue;
    has_room = put_edge_tooltips(picture->out, &names, stats);
    put_edge(picture, &graph->edges.items[i], stats);
  }
  xh_names_deinit(&names);
  put_bridges(picture);
  xh_put(picture->out, XH_DOT_ROOT);
  for (uint32_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].is_kept)
      put_vertex(picture, i);
  xh_put(picture->out, "}\n");
  return has_room;
}
