// The difference as xhost draws it.
#include "graph_diff.h"

#include <math.h>
#include <xhost/views/colours.h>
#include <xhost/views/titles.h>

static const char ARROW[] = " \xe2\x86\x92 ";

static const xh_metric *metric_of(const comparison *both, int side) {
  return both->counts_samples ? xh_samples_metric() : xh_metric_of(both->sides[side]);
}

static xh_label value_label(const comparison *both, pair item, int side, xh_figure figure) {
  if (!item.stats[side] || !item.stats[side]->count)
    return item.stats[side] ? (xh_label){"open"} : (xh_label){"none"};
  xh_stats drawn = drawn_stats(both, item, side);
  return xh_weighed_figure_label(both->sides[side], metric_of(both, side), &drawn, figure);
}

static void put_values(xh_output *out, const comparison *both, pair item, xh_figure figure) {
  xh_printf(out, "%s%s%s", value_label(both, item, OLD, figure).text, ARROW,
            value_label(both, item, NEW, figure).text);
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

// llvm-xray's scale gives its grey middle the hue of red, and so passes through pink on the way to
// the first green. That stretch is mixed channel by channel instead.
static uint32_t tint_of(double gain) {
  const double first_green = 0.2;
  if (!(gain > 0 && gain < first_green))
    return xh_change_colour(gain);
  uint32_t middle = xh_change_colour(0), green = xh_change_colour(first_green), mixed = 0;
  for (unsigned shift = 0; shift < 24; shift += 8) {
    double from = middle >> shift & 0xff, to = green >> shift & 0xff;
    mixed |= (uint32_t)lround(from + (to - from) * gain / first_green) << shift;
  }
  return mixed;
}

// Doubling and halving get equally strong colours, and more is magenta.
static uint32_t colour_of(const comparison *both, pair item, xh_figure figure) {
  if (!is_on_both_sides(item))
    return xh_change_colour(item.stats[OLD] ? 1 : -1);
  double change = change_of(both, item, figure);
  return tint_of(isnan(change) ? 0 : -log2(1 + change));
}

static void put_ends(xh_output *out, const comparison *both, const xh_edge *edge, drawing style) {
  const xh_vertex *vertices = both->graph.vertices.items;
  xh_put_dot_tooltip_name(out, edge->from ? vertices[edge->from].name : "root", style.name_width);
  xh_put(out, ARROW);
  xh_put_dot_tooltip_name(out, vertices[edge->to].name, style.name_width);
}

static void put_edge(xh_output *out, const comparison *both, size_t index, drawing style) {
  const xh_edge *edge = &both->graph.edges.items[index];
  pair item = both->edges.items[index];
  xh_printf(out, "F%u -> F%u [label=\"", edge->from, edge->to);
  put_change(out, both, item, style.shown.edge_label);
  xh_put(out, "\" tooltip=\"");
  put_ends(out, both, edge, style);
  xh_put(out, "\" labeltooltip=\"");
  if (style.shown.edge_label)
    put_values(out, both, item, style.shown.edge_label);
  else
    put_ends(out, both, edge, style);
  if (style.shown.edge_colour || !is_on_both_sides(item))
    xh_printf(out, "\" color=\"#%06X", colour_of(both, item, style.shown.edge_colour));
  xh_put(out, "\"];\n");
}

static void put_caveats(xh_output *out, pair item, xh_figure figure) {
  uint64_t unwound[SIDES] = {0};
  bool is_recursive = false;
  for (int side = OLD; side < SIDES; side++) {
    unwound[side] = item.stats[side] ? item.stats[side]->unwound_count : 0;
    is_recursive |= item.stats[side] && xh_is_recursive(item.stats[side]);
  }
  if (is_recursive && figure == XH_FIGURE_SUM)
    xh_put(out, "\\nrecursion counted once");
  if (unwound[OLD] || unwound[NEW])
    xh_printf(out, "\\n%s%s%s unwound", xh_count_label(unwound[OLD]).text, ARROW,
              xh_count_label(unwound[NEW]).text);
}

static void put_vertex(xh_output *out, const comparison *both, size_t index, drawing style) {
  const xh_vertex *vertex = &both->graph.vertices.items[index];
  pair item = both->vertices.items[index];
  xh_printf(out, "F%zu [label=\"", index);
  xh_put_dot_name(out, vertex->name, style.name_width);
  if (style.shown.vertex_label) {
    xh_put(out, "\\n");
    put_change(out, both, item, style.shown.vertex_label);
    xh_put(out, ": ");
    put_values(out, both, item, style.shown.vertex_label);
  }
  put_caveats(out, item, style.shown.vertex_label);
  xh_put(out, "\" tooltip=\"");
  xh_put_dot_tooltip_name(out, vertex->name, 0);
  xh_put_char(out, '"');
  if (style.shown.vertex_colour || !is_on_both_sides(item))
    xh_put_dot_fill(out, colour_of(both, item, style.shown.vertex_colour));
  xh_put(out, vertex->is_focus ? " penwidth=3];\n" : "];\n");
}

static bool put_caption(const xh_host *host, const comparison *both, drawing style) {
  xh_buffer subject;
  xh_printf(xh_buffer_init(&subject), "the change of %s from ", metric_of(both, OLD)->name);
  xh_put_inputs_title(&subject.output, both->sides[OLD]);
  xh_put(&subject.output, " to ");
  xh_put_inputs_title(&subject.output, both->sides[NEW]);
  xh_put(&subject.output, "; magenta is more and green is less.");
  bool is_written =
      xh_put_dot_caption(xh_primary_output(host), host, xh_buffer_text(&subject).bytes, style.shown,
                         xh_trace_of(both->sides[OLD])->contents & XH_INPUT_SAMPLED, &both->graph);
  xh_buffer_deinit(&subject);
  return is_written;
}

bool write_dot(const xh_host *host, const comparison *both, drawing style) {
  xh_output *out = xh_primary_output(host);
  const xh_graph *graph = &both->graph;
  xh_put(out, "digraph xhost_diff {\n" XH_DOT_STYLE);
  xh_put(out, style.shown.edge_colour ? XH_DOT_STYLE_FOR_PALE_EDGES : "");
  if (!put_caption(host, both, style))
    return false;
  for (size_t i = 0; i < graph->edges.count; i++)
    if (graph->edges.items[i].is_kept)
      put_edge(out, both, i, style);
  put_bridges(out, graph);
  xh_put(out, XH_DOT_ROOT);
  for (size_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].is_kept)
      put_vertex(out, both, i, style);
  xh_put(out, "}\n");
  return true;
}

void put_bridges(xh_output *out, const xh_graph *graph) {
  for (size_t i = 1; i < graph->vertices.count; i++)
    if (graph->vertices.items[i].bridge != XH_NONE)
      xh_printf(out, "F%u -> F%zu" XH_DOT_BRIDGE, graph->vertices.items[i].bridge, i);
}
