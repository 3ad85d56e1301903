/* Cuts a call graph down to what matters, and keeps it in one piece. */
#ifndef XHOST_DRAFT_PRUNE_H
#define XHOST_DRAFT_PRUNE_H

#include <xhost/kit/vector.h>
#include <xhost/options.h>

XH_BEGIN_KIT

typedef struct xh_pruning {
  double min_share;   /* in percent of the root's weight */
  uint64_t max_nodes; /* without the root; 0 means any number */
  const char *focus;  /* a regular expression, or NULL */
} xh_pruning;

/* The three options that fill in the xh_pruning `field` of a plugin's state. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` names a member. */
/* clang-format off */
#define XH_PRUNING_OPTIONS(state_type, field)                                                      \
  {XH_OPTION("min-share", XH_NUMBER, state_type, field.min_share), .values = "PCT",                \
   .maximum = 100, .help = "leave out functions and edges below this share of all time"},          \
  {XH_OPTION("max-nodes", XH_INTEGER, state_type, field.max_nodes), .values = "N",                 \
   .help = "draw only the N functions that matter most"},                                          \
  {XH_OPTION("focus", XH_PATTERN, state_type, field.focus), .values = "REGEX",                     \
   .help = "draw only these functions, what leads to them and what they call"}
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct xh_vertex {
  uint64_t weight;
  const char *name; /* needed only with a focus */

  /* What xh_prune sets. */
  bool is_kept;
  bool is_focus;
  uint32_t bridge; /* a kept vertex that reaches this one through dropped ones, or XH_NONE */
} xh_vertex;

typedef struct xh_edge {
  uint64_t weight;
  uint32_t from;
  uint32_t to;
  bool is_kept; /* set by xh_prune */
} xh_edge;

/* Vertex 0 is the root. Of two that weigh the same, the earlier one is preferred. */
typedef struct xh_graph {
  XH_VECTOR(xh_vertex) vertices;
  XH_VECTOR(xh_edge) edges;
} xh_graph;

/* Afterwards the root reaches each kept vertex along kept edges and bridges. XH_FAILED, after
 * reporting it, if the focus matches nothing or memory runs out. */
int32_t xh_prune(const xh_host *host, xh_graph *graph, xh_pruning rules);
void xh_graph_deinit(xh_graph *graph);

XH_END_KIT
#endif
