/* Text inside the quotes of a Graphviz file. */
#ifndef XHOST_DRAFT_DOT_H
#define XHOST_DRAFT_DOT_H

#include <xhost/kit/escape.h>

XH_BEGIN_KIT

/* Graphviz refuses a string of more than 16 KB. Two names of this many characters stay below. */
#define XH_DOT_LONGEST_NAME 1000u

/* Statements that give xhost's graphs one look. */
#define XH_DOT_STYLE                                                                               \
  "node [shape=box style=\"rounded,filled\" fillcolor=white fontname=Helvetica fontsize=11];\n"    \
  "edge [fontname=Helvetica fontsize=10];\n"
#define XH_DOT_STYLE_FOR_PALE_EDGES "graph [bgcolor=\"#B4BEC8\"];\nedge [penwidth=2];\n"
#define XH_DOT_ROOT "F0 [label=\"root\" shape=plaintext style=solid];\n"
#define XH_DOT_BRIDGE " [style=dotted tooltip=\"through functions that are left out\"];\n"

/* Part of a label or a tooltip. */
void xh_put_dot(xh_output *out, const char *text);
/* A field in the label of a node whose shape is `record`. */
void xh_put_dot_field(xh_output *out, const char *text);
/* As xh_put_dot, shortened as by xh_put_fitted; 0 means XH_DOT_LONGEST_NAME. */
void xh_put_dot_name(xh_output *out, const char *name, size_t width);

/* The attributes, after a space, that fill a node and keep its label legible. */
void xh_put_dot_fill(xh_output *out, uint32_t colour);

XH_END_KIT
#endif
