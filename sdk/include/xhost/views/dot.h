/* Text inside the quotes of a Graphviz file. */
#ifndef XHOST_VIEWS_DOT_H
#define XHOST_VIEWS_DOT_H

#include <xhost/kit/escape.h>
#include <xhost/views/figures.h>
#include <xhost/views/prune.h>

XH_BEGIN_KIT

/* Graphviz refuses a string of more than 16 KB. Two names of this many characters stay below. */
#define XH_DOT_LONGEST_NAME 1000u

/* Statements that give xhost's graphs one look. */
#define XH_DOT_STYLE                                                                               \
  "node [shape=box style=\"rounded,filled\" fillcolor=white fontname=Helvetica fontsize=11];\n"    \
  "edge [fontname=Helvetica fontsize=10];\n"
#define XH_DOT_STYLE_FOR_PALE_EDGES "graph [bgcolor=\"#B4BEC8\"];\nedge [penwidth=2];\n"
#define XH_DOT_ROOT "F0 [label=\"root\" tooltip=root shape=plaintext style=solid];\n"
#define XH_DOT_BRIDGE " [style=dotted tooltip=\"through functions that are left out\"];\n"

/* Part of a label. */
void xh_put_dot(xh_output *out, const char *text);
/* A field in the label of a node whose shape is `record`. */
void xh_put_dot_field(xh_output *out, const char *text);
/* As xh_put_dot, shortened as by xh_put_fitted; 0 means XH_DOT_LONGEST_NAME. */
void xh_put_dot_name(xh_output *out, const char *name, size_t width);
/* The same for a tooltip, in which Graphviz expands backslashes twice. Give every node and edge
 * one, and every edge a `labeltooltip`, or SVG shows their ids on hover. */
void xh_put_dot_tooltip_name(xh_output *out, const char *name, size_t width);

/* The figures that a graph shows. */
typedef struct xh_dot_figures {
  uint32_t edge_label; /* each an xh_figure */
  uint32_t edge_colour;
  uint32_t vertex_label;
  uint32_t vertex_colour;
} xh_dot_figures;

/* [finish] The statement that puts a caption (<xhost/views/caption.h>) below the graph. `subject`
 * names the metric and the inputs. False when memory runs out. */
bool xh_put_dot_caption(xh_output *out, const xh_host *host, const char *subject,
                        xh_dot_figures figures, bool is_sampled, const xh_graph *graph);

/* The attributes, after a space, that fill a node and keep its label legible. */
void xh_put_dot_fill(xh_output *out, uint32_t colour);

XH_END_KIT
#endif
