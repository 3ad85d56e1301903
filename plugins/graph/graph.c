// The graph plugin: its options, and the weighted graph that its writers draw.
#include "graph.h"

#include <xhost/kit/map.h>
#include <xhost/views/dot.h>

enum { FORMAT_DOT, FORMAT_LLVM_DOT };
enum { FIGURE_AUTO = XH_FIGURE_LIMIT };

typedef struct state {
  uint32_t format;
  style edges;
  style vertices;
  uint64_t name_width;
  xh_pruning pruning;
  XH_VECTOR(xh_stats) bare_vertices; // in place of function stats, if those are not needed
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "dot|llvm-dot",
     .initial = "dot", .help = "what to write"},
    {XH_OPTION("edge-label", XH_CHOICE, state, edges.label), .letter = 'e',
     .values = XH_FIGURE_WORDS("none") "|auto", .initial = "auto",
     .help = "the figure on each edge; auto is count, or sum if samples differ in weight"},
    {XH_FIGURE_OPTION("vertex-label", 'v', state, vertices.label), .initial = "none",
     .help = "the figure below each function's name"},
    {XH_FIGURE_OPTION("color-edges", 'c', state, edges.colour), .initial = "none",
     .help = "the figure that colours edges"},
    {XH_FIGURE_OPTION("color-vertices", 'b', state, vertices.colour), .initial = "none",
     .help = "the figure that colours functions"},
    {XH_OPTION("name-width", XH_INTEGER, state, name_width), .values = "N", .initial = "60",
     .help = "shorten names to N characters; 0 keeps them"},
    XH_PRUNING_OPTIONS(state, pruning),
};

// Counting by function costs as much again as counting by edge.
static bool needs_function_stats(const state *self) {
  return self->vertices.label || self->vertices.colour || self->pruning.min_share > 0 ||
         self->pruning.max_nodes || self->edges.label == XH_FIGURE_SUM ||
         self->edges.colour == XH_FIGURE_SUM;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)host;
  const state *self = opaque;
  if (needs_function_stats(self))
    subscription->wants |= XH_WANT_FUNCTION_STATS;
  subscription->needs |= xh_figure_needs(self->edges.label) | xh_figure_needs(self->edges.colour) |
                         xh_figure_needs(self->vertices.label) |
                         xh_figure_needs(self->vertices.colour);
  return XH_OK;
}

static int compare_keys(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// Lists each callee once, by id as function stats are, with no figures.
static bool list_bare_vertices(state *self, const xh_host *host, xh_array edges) {
  XH_VECTOR(uint64_t) keys = {0};
  bool ok = XH_RESERVE(keys, edges.count);
  for (; ok && keys.count < edges.count; keys.count++) {
    uint32_t function = XH_AT(xh_stats, edges, keys.count)->function;
    uint32_t ascending_id = (uint32_t)xh_function_of(host, function)->id ^ 0x80000000u;
    keys.items[keys.count] = xh_pair_key(ascending_id, function);
  }
  XH_SORT(keys, compare_keys);
  for (size_t i = 0; ok && i < keys.count; i++)
    if (i == 0 || keys.items[i] != keys.items[i - 1])
      ok = XH_PUSH(self->bare_vertices, (xh_stats){.function = (uint32_t)keys.items[i]});
  free(keys.items);
  return ok;
}

static bool add_vertices(drawing *picture, bool needs_names) {
  xh_graph *graph = &picture->graph;
  if (!XH_PUSH(graph->vertices, (xh_vertex){0}))
    return false;
  XH_EACH (xh_stats, stats, picture->vertices.stats) {
    picture->vertex_of[stats->function] = (uint32_t)graph->vertices.count;
    const char *name = needs_names ? xh_name_of(picture->host, stats->function) : NULL;
    if (!XH_PUSH(graph->vertices, (xh_vertex){.weight = xh_time_spent(stats), .name = name}))
      return false;
  }
  return true;
}

static bool add_edges(drawing *picture) {
  const uint32_t *vertex_of = picture->vertex_of;
  xh_vertex *vertices = picture->graph.vertices.items;
  XH_EACH (xh_stats, stats, picture->edges.stats) {
    xh_edge edge = {.from = vertex_of[stats->caller], .to = vertex_of[stats->function]};
    // Within a recursion the sum counts the same time again and again.
    edge.weight =
        xh_least(xh_add_saturating(stats->sum, stats->partial_sum), vertices[edge.to].weight);
    if (edge.from == 0)
      vertices[0].weight = xh_add_saturating(vertices[0].weight, edge.weight);
    if (!XH_PUSH(picture->graph.edges, edge))
      return false;
  }
  return true;
}

static int32_t build_graph(state *self, drawing *picture) {
  const xh_host *host = picture->host;
  if (!needs_function_stats(self)) {
    if (!list_bare_vertices(self, host, picture->edges.stats))
      return xh_out_of_memory(host);
    picture->vertices.stats = XH_VIEW(self->bare_vertices);
  }
  picture->vertex_of = calloc(xh_symbols(host)->function_limit(host), sizeof *picture->vertex_of);
  if (!picture->vertex_of || !add_vertices(picture, self->pruning.focus) || !add_edges(picture))
    return xh_out_of_memory(host);
  if (self->bare_vertices.count)
    XH_EACH (xh_stats, stats, picture->edges.stats)
      self->bare_vertices.items[picture->vertex_of[stats->function] - 1].unwound_count +=
          stats->unwound_count;
  return xh_prune(host, &picture->graph, self->pruning);
}

static void warm_up(const drawing *picture, layer *part, const xh_stats *stats) {
  xh_stats drawn = drawn_stats(picture, stats);
  uint64_t figure = xh_figure_of(&drawn, part->chosen.colour);
  if (part->hottest < figure)
    part->hottest = figure;
}

static void find_hottest(drawing *picture) {
  for (uint32_t i = 1; i < picture->graph.vertices.count; i++)
    if (picture->graph.vertices.items[i].is_kept)
      warm_up(picture, &picture->vertices, vertex_stats(picture, i));
  for (size_t i = 0; i < picture->graph.edges.count; i++)
    if (picture->graph.edges.items[i].is_kept)
      warm_up(picture, &picture->edges, XH_AT(xh_stats, picture->edges.stats, i));
}

// Numbers of samples that differ in weight would rank the edges wrongly.
static xh_figure telling_figure(const xh_host *host) {
  bool is_weighed = xh_trace_of(host)->contents & XH_INPUT_SAMPLED &&
                    !(xh_metric_of(host)->flags & (XH_METRIC_UNIFORM | XH_METRIC_SAMPLES));
  return is_weighed ? XH_FIGURE_SUM : XH_FIGURE_COUNT;
}

static int32_t finish(void *opaque, const xh_host *host) {
  state *self = opaque;
  drawing picture = {
      .host = host,
      .out = xh_primary_output(host),
      .name_width = self->name_width,
      .adds_nested_calls = self->format == FORMAT_LLVM_DOT,
      .edges = {self->edges, xh_weighed_stats(host, XH_WANT_EDGE_STATS), 0},
      .vertices = {self->vertices, xh_weighed_stats(host, XH_WANT_FUNCTION_STATS), 0}};
  if (self->edges.label == FIGURE_AUTO)
    picture.edges.chosen.label = telling_figure(host);
  int32_t status = build_graph(self, &picture);
  if (status == XH_OK) {
    find_hottest(&picture);
    if (self->format == FORMAT_LLVM_DOT)
      write_llvm_dot(&picture);
    else if (!write_dot(&picture))
      status = xh_out_of_memory(host);
  }
  free(picture.vertex_of);
  xh_graph_deinit(&picture.graph);
  return status;
}

static void destroy(void *opaque) { free(((state *)opaque)->bare_vertices.items); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("graph", state, "the call graph, for Graphviz"),
    .topic = XH_TOPIC_COST,
    .description = "A real program has thousands of edges, so start with --max-nodes 40. A dotted "
                   "edge passes through functions that are left out, and a dashed one has only "
                   "open calls.",
    .extensions = "dot",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_EDGE_STATS,
    .start = start,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
