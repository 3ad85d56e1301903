#include <xhost/kit/names.h>
#include <xhost/views/caption.h>
#include <xhost/views/colours.h>
#include <xhost/views/dot.h>

// Graphviz expands both backslash sequences and XML entities.
static const char *replace_in_string(uint32_t character) {
  switch (character) {
  case '"':
    return "\\\"";
  case '\\':
    return "\\\\";
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  default:
    return NULL;
  }
}

static const char *replace_in_field(uint32_t character) {
  switch (character) {
  case '{':
    return "\\{";
  case '}':
    return "\\}";
  case '|':
    return "\\|";
  default:
    return replace_in_string(character);
  }
}

static const char *replace_in_tooltip(uint32_t character) {
  return character == '\\' ? "\\\\\\\\" : replace_in_string(character);
}

static void put_tooltip(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_tooltip, replace_in_tooltip('\\'));
}

void xh_put_dot(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_string, "\\\\");
}

void xh_put_dot_field(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_field, "\\\\");
}

static void put_fitted(xh_output *out, const char *name, size_t width, xh_escaper escape) {
  xh_buffer fitted;
  xh_put_fitted(xh_buffer_init(&fitted), name,
                width && width < XH_DOT_LONGEST_NAME ? width : XH_DOT_LONGEST_NAME);
  escape(out, xh_buffer_text(&fitted).bytes);
  out->flags |= fitted.output.flags & XH_OUTPUT_BROKEN;
  xh_buffer_deinit(&fitted);
}

void xh_put_dot_name(xh_output *out, const char *name, size_t width) {
  put_fitted(out, name, width, xh_put_dot);
}

void xh_put_dot_tooltip_name(xh_output *out, const char *name, size_t width) {
  put_fitted(out, name, width, put_tooltip);
}

static void put_uses(xh_output *out, const char *part, xh_figure label, xh_figure colour,
                     bool is_sampled) {
  if (label)
    xh_printf(out, " %s labels: %s.", part, xh_figure_name(label, is_sampled));
  if (colour)
    xh_printf(out, " %s colours: %s.", part, xh_figure_name(colour, is_sampled));
}

static void put_pruning(xh_output *out, const xh_graph *graph) {
  size_t vertices = 0, edges = 0;
  for (size_t i = 1; i < graph->vertices.count; i++)
    vertices += graph->vertices.items[i].is_kept;
  for (size_t i = 0; i < graph->edges.count; i++)
    edges += graph->edges.items[i].is_kept;
  if (edges < graph->edges.count)
    xh_printf(out, " Pruned to %s of %s functions and %s of %s edges.",
              xh_count_label(vertices).text, xh_count_label(graph->vertices.count - 1).text,
              xh_count_label(edges).text, xh_count_label(graph->edges.count).text);
}

bool xh_put_dot_caption(xh_output *out, const xh_host *host, const char *subject,
                        xh_dot_figures figures, bool is_sampled, const xh_graph *graph) {
  enum { COLUMNS = 90 };
  xh_buffer text;
  xh_put(xh_buffer_init(&text), subject);
  put_uses(&text.output, "Edge", figures.edge_label, figures.edge_colour, is_sampled);
  put_uses(&text.output, "Function", figures.vertex_label, figures.vertex_colour, is_sampled);
  put_pruning(&text.output, graph);
  xh_caption caption;
  bool is_made = xh_caption_init(&caption, host, xh_buffer_text(&text).bytes) &&
                 !(text.output.flags & XH_OUTPUT_BROKEN);
  // Each row is a string of its own, which keeps it below Graphviz's limit.
  xh_put(out, "graph [fontname=Helvetica fontsize=10 labeljust=l label=\"\\l\"");
  xh_put_caption_rows(out, &caption, COLUMNS, xh_put_dot, "\n  + \"", "\\l\"");
  xh_put(out, "];\n");
  xh_caption_deinit(&caption);
  xh_buffer_deinit(&text);
  return is_made;
}

void xh_put_dot_fill(xh_output *out, uint32_t colour) {
  xh_printf(out, " fillcolor=\"#%06X\"%s", colour, xh_is_dark(colour) ? " fontcolor=white" : "");
}
