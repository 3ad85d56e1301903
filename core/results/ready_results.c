/* Adds the trees and stats that an input holds ready, converting their ticks. */
#include "results/results.h"

#include "base/sized.h"

static xh_wide convert_squares(clock_change clock, xh_wide squares) {
  if (clock.from == clock.to)
    return squares;
  long double ratio = (long double)clock.to / (long double)clock.from;
  long double scaled =
      ((long double)squares.high * 0x1p64L + (long double)squares.low) * ratio * ratio;
  __uint128_t whole = scaled < 0x1p127L ? (__uint128_t)scaled : ~(__uint128_t)0;
  return (xh_wide){(uint64_t)whole, (uint64_t)(whole >> 64)};
}

static void convert_all(clock_change clock, uint64_t *const *times, size_t count) {
  for (size_t i = 0; i < count; i++)
    *times[i] = convert_ticks(clock, *times[i]);
}

static void convert_node(clock_change clock, xh_node *node) {
  uint64_t *const times[] = {&node->sum,      &node->self,     &node->min,      &node->max,
                             &node->self_min, &node->self_max, &node->leaf_sum, &node->partial_sum};
  convert_all(clock, times, sizeof times / sizeof *times);
  node->squares = convert_squares(clock, node->squares);
  node->self_squares = convert_squares(clock, node->self_squares);
}

// Where an added node went: its last frame's path, or that of its nearest ancestor that is shown.
typedef struct placement {
  uint32_t path;
  descent state;
  bool leads_to_samples;
  bool keeps_own_samples;
} placement;

// A node of a ready tree is a level of a stack like any other.
typedef struct ready_node {
  xh_node node;
  stack_owner owner;
  struct site site;
} ready_node;

static void read_node(xh_array nodes, uint32_t index, uint32_t input, ready_node *ready) {
  COPY_ITEM(&ready->node, nodes, index);
  ready->owner = (stack_owner){input, ready->node.thread, XH_NONE, NULL};
  ready->site = (struct site){.owner = &ready->owner, .frame = {.function = ready->node.function}};
}

static bool check_node(const struct lens *lens, const xh_node *node, uint32_t index,
                       failure *error) {
  if (node->parent != XH_NONE && node->parent >= index)
    return fail(error, "node %u of the call tree does not come after its parent", index);
  struct symbols *symbols = lens->keys.symbols;
  if (lens_uses(lens, XH_KEY_MODULE) &&
      symbols_function(symbols, node->function)->flags & XH_FUNCTION_IN_SEVERAL_MODULES)
    return fail(error,
                "its totals for %.1000s are of several modules, so the key `module` needs the "
                "recording itself",
                symbols_name(symbols, node->function));
  return true;
}

// Zeroed, one for each node. NULL after a failure.
static placement *create_placements(const struct lens *lens, xh_array nodes, failure *error) {
  for (uint32_t i = 0; i < nodes.count; i++)
    if (!check_node(lens, XH_AT(xh_node, nodes, i), i, error))
      return NULL;
  placement *places = calloc(nodes.count, sizeof *places);
  if (!places)
    (void)fail_memory(error);
  return places;
}

static bool place_calls(struct results *results, const ready_node *ready, placement *place,
                        failure *error) {
  struct figures *figures = &results->plain;
  const xh_node *node = &ready->node;
  new_frames added;
  if (!lens_enter(results->lens, &place->state, &ready->site, &added, error))
    return false;
  xh_node self_only = {.self = node->self, .thread = node->thread};
  if (added.count == 0)
    return place->path == XH_NONE || trees_add(&figures->trees, place->path, &self_only, error);
  xh_node outer = {.count = node->count, .sum = node->sum, .thread = node->thread};
  for (uint32_t i = 0; i < added.count; i++) {
    outer.self = i + 1 == added.count ? node->self : 0;
    place->path = paths_number(&figures->paths, place->path, added.frames[i], error);
    if (place->path == XH_NONE ||
        !trees_add(&figures->trees, place->path, i < added.outer_count ? &outer : node, error))
      return false;
  }
  return true;
}

bool results_add_call_tree(struct results *results, uint32_t input, xh_array nodes,
                           clock_change clock, failure *error) {
  if (!(results->plain.wants & WANT_ANY_TREE) || nodes.count == 0)
    return true;
  placement *places = create_placements(results->lens, nodes, error);
  bool is_added = places;
  for (uint32_t i = 0; is_added && i < nodes.count; i++) {
    ready_node ready;
    read_node(nodes, i, input, &ready);
    convert_node(clock, &ready.node);
    uint32_t parent = ready.node.parent;
    places[i] = parent == XH_NONE ? (placement){.path = XH_NONE} : places[parent];
    is_added = !filter_keeps_thread(results->lens->filter, ready.node.thread) ||
               place_calls(results, &ready, &places[i], error);
  }
  free(places);
  return is_added;
}

// A path that no kept sample runs through must not be made.
static void choose_samples(struct lens *lens, uint32_t input, xh_array nodes, placement *places) {
  for (uint32_t i = nodes.count; i--;) {
    ready_node ready;
    read_node(nodes, i, input, &ready);
    places[i].keeps_own_samples = (ready.node.self || ready.node.leaf_count) &&
                                  filter_keeps_thread(lens->filter, ready.node.thread) &&
                                  lens_keeps_sample(lens, &ready.site);
    places[i].leads_to_samples |= places[i].keeps_own_samples;
    if (ready.node.parent != XH_NONE)
      places[ready.node.parent].leads_to_samples |= places[i].leads_to_samples;
  }
}

static bool place_samples(struct results *results, stack_counts *stacks, const ready_node *ready,
                          amount own, placement *place, failure *error) {
  uint32_t thread = results_stack_thread(results, ready->node.thread);
  new_frames added;
  if (!lens_enter(results->lens, &place->state, &ready->site, &added, error))
    return false;
  for (uint32_t i = 0; i < added.count; i++)
    if ((place->path = stack_counts_descend(stacks, thread, place->path, added.frames[i], error)) ==
        XH_NONE)
      return false;
  if (place->keeps_own_samples && place->path != XH_NONE)
    amount_add(&stacks->all.items[place->path].self, own);
  return true;
}

bool results_add_sampled_tree(struct results *results, uint32_t input, uint32_t metric,
                              xh_array nodes, failure *error) {
  uint32_t measure = metrics_measure_of(&results->metrics, metric);
  if (!(results->plain.wants & WANT_ANY_TREE) || nodes.count == 0 || measure == XH_NONE)
    return true;
  placement *places = create_placements(results->lens, nodes, error);
  bool is_added = places;
  if (places)
    choose_samples(results->lens, input, nodes, places);
  for (uint32_t i = 0; is_added && i < nodes.count; i++) {
    if (!places[i].leads_to_samples)
      continue;
    ready_node ready;
    read_node(nodes, i, input, &ready);
    const xh_node *node = &ready.node;
    places[i].path = node->parent == XH_NONE ? XH_NONE : places[node->parent].path;
    places[i].state =
        node->parent == XH_NONE ? (descent){.is_chosen = true} : places[node->parent].state;
    amount own = {metric == XH_NONE ? node->self : node->leaf_count, node->self};
    if (places[i].keeps_own_samples)
      measured_note_period(&results->measures[measure], own);
    is_added =
        place_samples(results, &results->measures[measure].stacks, &ready, own, &places[i], error);
  }
  free(places);
  return is_added;
}

static bool convert_stats(clock_change clock, xh_stats *stats, value_list *values) {
  if (clock.from == clock.to)
    return true;
  uint64_t *const times[] = {&stats->sum,         &stats->self,         &stats->outermost,
                             &stats->partial_sum, &stats->partial_self, &stats->partial_outermost};
  convert_all(clock, times, sizeof times / sizeof *times);
  values->count = 0;
  XH_EACH (xh_value_count, entry, stats->values) {
    if (!XH_PUSH(*values, (xh_value_count){convert_ticks(clock, entry->value), entry->count}))
      return false;
  }
  stats->values = XH_VIEW(*values);
  return true;
}

bool results_add_stats(struct results *results, uint32_t which, xh_array rows, clock_change clock,
                       failure *error) {
  const struct figures *figures = &results->plain;
  const grouping *group = figures_grouping(figures, which);
  if (!group || !(figures_ready_wishes(figures) & which))
    return true;
  value_list values = {0};
  bool is_added = true;
  for (uint32_t i = 0; is_added && i < rows.count; i++) {
    xh_stats stats;
    COPY_ITEM(&stats, rows, i);
    uint32_t row = tally_row_number(group->counts, stats.function, stats.caller, stats.thread);
    is_added = (convert_stats(clock, &stats, &values) || fail_memory(error)) &&
               tally_add(group->counts, row, &stats, error);
  }
  free(values.items);
  return is_added;
}
