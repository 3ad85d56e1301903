// Pairs the functions of two traces by name, and then their edges.
#include "graph_diff.h"

#include <math.h>
#include <xhost/kit/map.h>

typedef struct member {
  const char *name;
  const xh_function *function;
  const xh_stats *stats;
  int side;
  bool is_paired;
} member;

typedef struct arc {
  uint64_t ends; // the caller's vertex, then the callee's
  const xh_stats *stats;
  int side;
} arc;

typedef struct joiner {
  comparison *both;
  XH_VECTOR(member) members;
  XH_VECTOR(arc) arcs;
  uint32_t *vertex_of[SIDES]; // by function
} joiner;

static int compare_symbols(const xh_function *left, const xh_function *right) {
  int order = strcmp(left->symbol ? left->symbol : "", right->symbol ? right->symbol : "");
  return order ? order : XH_COMPARE(left->ordinal, right->ordinal);
}

static int compare_members(const void *left_item, const void *right_item) {
  const member *left = left_item, *right = right_item;
  int order = strcmp(left->name, right->name);
  if (order == 0)
    order = compare_symbols(left->function, right->function);
  if (order == 0)
    order = XH_COMPARE(left->side, right->side);
  return order ? order : XH_COMPARE(left->function->id, right->function->id);
}

static int compare_arcs(const void *left_item, const void *right_item) {
  const arc *left = left_item, *right = right_item;
  return XH_COMPARE(left->ends, right->ends);
}

static xh_array stats_of(const comparison *both, int side, uint32_t which) {
  const xh_host *host = both->sides[side];
  return both->counts_samples ? xh_results(host)->stats(host, which)
                              : xh_weighed_stats(host, which);
}

// Time spent, in the old trace's ticks, or the samples' weight.
static uint64_t time_spent(const comparison *both, const xh_stats *stats, int side) {
  uint64_t from = xh_trace_of(both->sides[side])->frequency;
  uint64_t to = xh_trace_of(both->sides[OLD])->frequency;
  uint64_t ticks = stats ? xh_time_spent(stats) : 0;
  bool is_sampled = xh_trace_of(both->sides[side])->contents & XH_INPUT_SAMPLED;
  return from && to && !is_sampled ? xh_rescale(ticks, from, to) : ticks;
}

static uint64_t weight_of(const comparison *both, pair item) {
  uint64_t before = time_spent(both, item.stats[OLD], OLD);
  uint64_t after = time_spent(both, item.stats[NEW], NEW);
  return before < after ? after - before : before - after;
}

// `second` may be NULL.
static bool add_vertex(joiner *join, member *first, member *second) {
  comparison *both = join->both;
  member *members[] = {first, second};
  pair item = {0};
  for (size_t i = 0; i < SIDES && members[i]; i++) {
    members[i]->is_paired = true;
    item.stats[members[i]->side] = item.callee[members[i]->side] = members[i]->stats;
    join->vertex_of[members[i]->side][members[i]->stats->function] = (uint32_t)both->vertices.count;
  }
  xh_vertex vertex = {.weight = weight_of(both, item), .name = first->name};
  return XH_PUSH(both->vertices, item) && XH_PUSH(both->graph.vertices, vertex);
}

static member *next_unpaired(member *from, const member *end, int side) {
  while (from < end && (from->is_paired || from->side != side))
    from++;
  return from;
}

// One name may stand for several functions, such as the variants of a destructor. Those with the
// same symbol go together, and the rest pair off in order.
static bool pair_namesakes(joiner *join, member *begin, member *end) {
  for (member *at = begin; at + 1 < end; at++)
    if (at[0].side == OLD && at[1].side == NEW &&
        compare_symbols(at[0].function, at[1].function) == 0 && !add_vertex(join, at, at + 1))
      return false;
  for (member *before = begin, *after = begin;;) {
    before = next_unpaired(before, end, OLD);
    after = next_unpaired(after, end, NEW);
    if (before == end && after == end)
      return true;
    if (!add_vertex(join, before < end ? before : after,
                    before < end && after < end ? after : NULL))
      return false;
  }
}

static bool add_members(joiner *join, int side) {
  const xh_host *host = join->both->sides[side];
  join->vertex_of[side] = calloc(xh_symbols(host)->function_limit(host), sizeof(uint32_t));
  xh_array functions = stats_of(join->both, side, XH_WANT_FUNCTION_STATS);
  XH_EACH (xh_stats, stats, functions) {
    member entry = {xh_name_of(host, stats->function), xh_function_of(host, stats->function), stats,
                    side, false};
    if (!XH_PUSH(join->members, entry))
      return false;
  }
  return join->vertex_of[side];
}

static bool join_vertices(joiner *join) {
  XH_SORT(join->members, compare_members);
  member *members = join->members.items;
  for (size_t begin = 0, end = 0; begin < join->members.count; begin = end) {
    while (end < join->members.count && strcmp(members[end].name, members[begin].name) == 0)
      end++;
    if (!pair_namesakes(join, members + begin, members + end))
      return false;
  }
  return true;
}

static bool add_arcs(joiner *join, int side) {
  const uint32_t *vertex_of = join->vertex_of[side];
  xh_array edges = stats_of(join->both, side, XH_WANT_EDGE_STATS);
  uint64_t whole = 0;
  XH_EACH (xh_stats, stats, edges) {
    arc entry = {xh_pair_key(vertex_of[stats->caller], vertex_of[stats->function]), stats, side};
    if (!XH_PUSH(join->arcs, entry))
      return false;
    whole = xh_add_saturating(whole, stats->caller ? 0 : time_spent(join->both, stats, side));
  }
  xh_vertex *root = join->both->graph.vertices.items;
  if (root->weight < whole)
    root->weight = whole;
  return true;
}

static bool join_edges(joiner *join) {
  XH_SORT(join->arcs, compare_arcs);
  const arc *arcs = join->arcs.items;
  for (size_t i = 0; i < join->arcs.count;) {
    uint64_t ends = arcs[i].ends;
    pair item = join->both->vertices.items[(uint32_t)ends];
    item.stats[OLD] = item.stats[NEW] = NULL;
    for (; i < join->arcs.count && arcs[i].ends == ends; i++)
      item.stats[arcs[i].side] = arcs[i].stats;
    xh_edge edge = {weight_of(join->both, item), (uint32_t)(ends >> 32), (uint32_t)ends, false};
    if (!XH_PUSH(join->both->edges, item) || !XH_PUSH(join->both->graph.edges, edge))
      return false;
  }
  return true;
}

bool join_graphs(comparison *both) {
  joiner join = {.both = both};
  bool is_joined = XH_PUSH(both->vertices, (pair){0}) &&
                   XH_PUSH(both->graph.vertices, (xh_vertex){.name = ""}) &&
                   add_members(&join, OLD) && add_members(&join, NEW) && join_vertices(&join) &&
                   add_arcs(&join, OLD) && add_arcs(&join, NEW) && join_edges(&join);
  free(join.members.items);
  free(join.arcs.items);
  free(join.vertex_of[OLD]);
  free(join.vertex_of[NEW]);
  return is_joined;
}

void comparison_deinit(comparison *both) {
  xh_graph_deinit(&both->graph);
  free(both->vertices.items);
  free(both->edges.items);
}

xh_stats drawn_stats(const comparison *both, pair item, int side) {
  return both->adds_nested_calls ? *item.stats[side]
                                 : xh_counted_once(item.stats[side], item.callee[side]);
}

double change_of(const comparison *both, pair item, xh_figure figure) {
  if (!figure || !is_on_both_sides(item) || !item.stats[OLD]->count || !item.stats[NEW]->count)
    return NAN;
  xh_stats drawn[] = {drawn_stats(both, item, OLD), drawn_stats(both, item, NEW)};
  double before = xh_figure_in_seconds(both->sides[OLD], &drawn[OLD], figure);
  double after = xh_figure_in_seconds(both->sides[NEW], &drawn[NEW], figure);
  return before == after ? 0 : before == 0 ? INFINITY : after / before - 1;
}
