// The vertices that say most are kept. To join them, a spanning tree is grown from the root along
// the heaviest edges; where it passes through dropped vertices, a bridge stands in for that
// stretch.
#include <xhost/kit/pattern.h>
#include <xhost/kit/report.h>
#include <xhost/kit/units.h>
#include <xhost/views/prune.h>

enum { FORWARD, BACKWARD };
enum { TIER_FOCUS, TIER_BESIDE_FOCUS, TIER_OTHER };
enum { WRAPPER_RATIO = 100 };

typedef struct ranked {
  uint64_t weight;
  uint32_t index;
  uint32_t tier;
} ranked;

typedef struct vertex_work {
  uint32_t first_edge[2]; // by direction; each list is heaviest first
  uint32_t anchor;        // the nearest kept vertex on its tree path, itself included
  bool is_near_focus[2];  // by direction
  bool is_in_tree;
} vertex_work;

typedef struct edge_work {
  uint32_t next[2];
  bool is_open; // the tree may grow along it
} edge_work;

typedef struct pruner {
  xh_vertex *vertices;
  xh_edge *edges;
  uint32_t vertex_count;
  uint32_t edge_count;
  vertex_work *at;
  edge_work *along;
  ranked *vertex_order;
  ranked *edge_order;
  uint32_t *pending; // vertices
} pruner;

static int compare_ranked(const void *left_item, const void *right_item) {
  const ranked *left = left_item, *right = right_item;
  if (left->tier != right->tier)
    return XH_COMPARE(left->tier, right->tier);
  int order = XH_COMPARE(right->weight, left->weight);
  return order ? order : XH_COMPARE(left->index, right->index);
}

static uint32_t far_end(const xh_edge *edge, int direction) {
  return direction == FORWARD ? edge->to : edge->from;
}

static void link_edges(pruner *work) {
  for (uint32_t i = 0; i < work->edge_count; i++)
    work->edge_order[i] = (ranked){work->edges[i].weight, i, 0};
  qsort(work->edge_order, work->edge_count, sizeof(ranked), compare_ranked);
  for (uint32_t i = 0; i < work->vertex_count; i++)
    work->at[i].first_edge[FORWARD] = work->at[i].first_edge[BACKWARD] = XH_NONE;
  for (uint32_t rank = work->edge_count; rank--;) {
    uint32_t edge = work->edge_order[rank].index;
    for (int direction = FORWARD; direction <= BACKWARD; direction++) {
      uint32_t *first = &work->at[far_end(&work->edges[edge], !direction)].first_edge[direction];
      work->along[edge].next[direction] = *first;
      *first = edge;
    }
  }
}

static void spread_from_focus(pruner *work, int direction, bool has_focus) {
  size_t count = 0;
  for (uint32_t i = 0; i < work->vertex_count; i++) {
    work->at[i].is_near_focus[direction] = !has_focus || work->vertices[i].is_focus;
    if (work->vertices[i].is_focus)
      work->pending[count++] = i;
  }
  while (count) {
    uint32_t edge = work->at[work->pending[--count]].first_edge[direction];
    for (; edge != XH_NONE; edge = work->along[edge].next[direction]) {
      uint32_t next = far_end(&work->edges[edge], direction);
      if (!work->at[next].is_near_focus[direction])
        work->pending[count++] = next;
      work->at[next].is_near_focus[direction] = true;
    }
  }
}

static bool is_in_view(const pruner *work, const xh_edge *edge) {
  return work->at[edge->from].is_near_focus[FORWARD] || work->at[edge->to].is_near_focus[BACKWARD];
}

// A wrapper passes over 99% of its weight on to one callee, and C++ has long chains of them. It
// ranks by the little that is left, unless it is where a thread begins.
static uint64_t rank_weight(const pruner *work, uint32_t vertex) {
  uint64_t weight = work->vertices[vertex].weight;
  uint32_t edge = work->at[vertex].first_edge[FORWARD];
  uint32_t incoming = work->at[vertex].first_edge[BACKWARD];
  if (edge == XH_NONE || work->edges[edge].to == vertex ||
      (incoming != XH_NONE && work->edges[incoming].from == 0))
    return weight;
  uint64_t rest = weight > work->edges[edge].weight ? weight - work->edges[edge].weight : 0;
  while ((edge = work->along[edge].next[FORWARD]) != XH_NONE)
    rest = xh_add_saturating(rest, work->edges[edge].weight);
  return rest < weight / WRAPPER_RATIO ? rest * WRAPPER_RATIO : weight;
}

static uint32_t tier_of(const pruner *work, uint32_t vertex) {
  if (work->vertices[vertex].is_focus)
    return TIER_FOCUS;
  for (int direction = FORWARD; direction <= BACKWARD; direction++)
    for (uint32_t edge = work->at[vertex].first_edge[direction]; edge != XH_NONE;
         edge = work->along[edge].next[direction])
      if (work->vertices[far_end(&work->edges[edge], direction)].is_focus)
        return TIER_BESIDE_FOCUS;
  return TIER_OTHER;
}

static void keep_heaviest(pruner *work, double least, uint64_t most) {
  size_t count = 0;
  for (uint32_t i = 1; i < work->vertex_count; i++) {
    const xh_vertex *vertex = &work->vertices[i];
    bool is_near = work->at[i].is_near_focus[FORWARD] || work->at[i].is_near_focus[BACKWARD];
    if (vertex->is_focus || (is_near && (double)vertex->weight >= least))
      work->vertex_order[count++] = (ranked){rank_weight(work, i), i, tier_of(work, i)};
  }
  qsort(work->vertex_order, count, sizeof(ranked), compare_ranked);
  for (size_t rank = 0; rank < count && (!most || rank < most); rank++)
    work->vertices[work->vertex_order[rank].index].is_kept = true;
  work->vertices[0].is_kept = true;
  for (uint32_t i = 0; i < work->edge_count; i++) {
    xh_edge *edge = &work->edges[i];
    edge->is_kept = work->vertices[edge->from].is_kept && work->vertices[edge->to].is_kept &&
                    is_in_view(work, edge) && (double)edge->weight >= least;
  }
}

// Whether the edge brought a new vertex into the tree.
static bool extend_tree(pruner *work, xh_edge *edge) {
  vertex_work *from = &work->at[edge->from], *to = &work->at[edge->to];
  if (!from->is_in_tree || to->is_in_tree)
    return false;
  xh_vertex *vertex = &work->vertices[edge->to];
  to->is_in_tree = true;
  to->anchor = vertex->is_kept ? edge->to : from->anchor;
  if (vertex->is_kept && from->anchor == edge->from)
    edge->is_kept = true;
  else if (vertex->is_kept)
    vertex->bridge = from->anchor;
  return true;
}

static void grow_tree(pruner *work) {
  work->at[0].is_in_tree = true;
  for (uint32_t rank = 0; rank < work->edge_count; rank++) {
    uint32_t edge = work->edge_order[rank].index;
    work->along[edge].is_open = is_in_view(work, &work->edges[edge]);
    size_t count = 0;
    if (work->along[edge].is_open && extend_tree(work, &work->edges[edge]))
      work->pending[count++] = work->edges[edge].to;
    while (count) {
      edge = work->at[work->pending[--count]].first_edge[FORWARD];
      for (; edge != XH_NONE; edge = work->along[edge].next[FORWARD])
        if (work->along[edge].is_open && extend_tree(work, &work->edges[edge]))
          work->pending[count++] = work->edges[edge].to;
    }
  }
}

static void drop_doubled_bridges(pruner *work) {
  for (const xh_edge *edge = work->edges; edge < work->edges + work->edge_count; edge++)
    if (edge->is_kept && work->vertices[edge->to].bridge == edge->from)
      work->vertices[edge->to].bridge = XH_NONE;
}

static int32_t mark_focus(const xh_host *host, xh_graph *graph, const char *focus) {
  regex_t pattern;
  if (xh_pattern_compile(&pattern, focus) != 0)
    return xh_fail(host, "--focus: '%s' is not a regular expression", focus);
  bool has_match = false;
  for (size_t i = 1; i < graph->vertices.count; i++) {
    xh_vertex *vertex = &graph->vertices.items[i];
    vertex->is_focus = regexec(&pattern, vertex->name, 0, NULL, 0) == 0;
    has_match |= vertex->is_focus;
  }
  regfree(&pattern);
  return has_match ? XH_OK : xh_fail(host, "--focus: no function matches '%s'", focus);
}

int32_t xh_prune(const xh_host *host, xh_graph *graph, xh_pruning rules) {
  size_t vertices = graph->vertices.count, edges = graph->edges.count;
  for (size_t i = 0; i < vertices; i++)
    graph->vertices.items[i].bridge = XH_NONE;
  if (rules.focus && mark_focus(host, graph, rules.focus) != XH_OK)
    return XH_FAILED;
  pruner work = {.vertices = graph->vertices.items,
                 .edges = graph->edges.items,
                 .vertex_count = (uint32_t)vertices,
                 .edge_count = (uint32_t)edges,
                 .at = calloc(vertices + 1, sizeof *work.at),
                 .along = calloc(edges + 1, sizeof *work.along),
                 .vertex_order = calloc(vertices + 1, sizeof(ranked)),
                 .edge_order = calloc(edges + 1, sizeof(ranked)),
                 .pending = calloc(vertices + 1, sizeof *work.pending)};
  bool has_room = work.at && work.along && work.vertex_order && work.edge_order && work.pending;
  if (has_room) {
    link_edges(&work);
    spread_from_focus(&work, FORWARD, rules.focus);
    spread_from_focus(&work, BACKWARD, rules.focus);
    keep_heaviest(&work, (double)work.vertices[0].weight * rules.min_share / 100, rules.max_nodes);
    grow_tree(&work);
    drop_doubled_bridges(&work);
  }
  free(work.at);
  free(work.along);
  free(work.vertex_order);
  free(work.edge_order);
  free(work.pending);
  return has_room ? XH_OK : xh_out_of_memory(host);
}

void xh_graph_deinit(xh_graph *graph) {
  free(graph->vertices.items);
  free(graph->edges.items);
  *graph = (xh_graph){0};
}
