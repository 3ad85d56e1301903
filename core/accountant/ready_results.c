/* Adds the trees and stats that an input holds ready, converting their ticks. */
#include "accountant/results.h"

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

// Where an added node went: its path, or that of its nearest ancestor that is shown.
typedef struct placement {
  uint32_t path;
  bool is_under_root;
} placement;

static bool place_node(shared_results *results, const xh_node *node, filter *rules,
                       placement *place, failure *error) {
  unsigned verdict = FUNCTION_IS_SHOWN | FUNCTION_IS_ROOT;
  if (rules && !filter_keeps_thread(rules, node->thread))
    return true;
  if (rules)
    verdict = filter_verdict(rules, node->function);
  place->is_under_root |= (verdict & FUNCTION_IS_ROOT) != 0;
  if (!place->is_under_root || !(verdict & FUNCTION_IS_SHOWN)) {
    xh_node self_only = {.self = node->self, .thread = node->thread};
    return place->path == XH_NONE || trees_add(&results->trees, place->path, &self_only, error);
  }
  place->path = paths_number(&results->paths, place->path, node->function, error);
  return place->path != XH_NONE && trees_add(&results->trees, place->path, node, error);
}

bool results_add_tree(shared_results *results, xh_array nodes, clock_change clock, filter *rules,
                      failure *error) {
  if (!(results->wants & WANT_ANY_TREE) || nodes.count == 0)
    return true;
  placement *places = calloc(nodes.count, sizeof *places);
  bool is_added = places || fail_memory(error);
  for (uint32_t i = 0; is_added && i < nodes.count; i++) {
    xh_node node;
    COPY_ITEM(&node, nodes, i);
    if (node.parent != XH_NONE && node.parent >= i) {
      is_added = fail(error, "node %u of the call tree does not come after its parent", i);
      break;
    }
    convert_node(clock, &node);
    places[i] = node.parent == XH_NONE ? (placement){XH_NONE, false} : places[node.parent];
    is_added = place_node(results, &node, rules, &places[i], error);
  }
  free(places);
  return is_added;
}

static bool convert_stats(clock_change clock, xh_stats *stats, value_list *values) {
  if (clock.from == clock.to)
    return true;
  uint64_t *const times[] = {&stats->sum, &stats->self, &stats->outermost, &stats->partial_sum};
  convert_all(clock, times, sizeof times / sizeof *times);
  values->count = 0;
  XH_EACH (xh_value_count, entry, stats->values) {
    if (!XH_PUSH(*values, (xh_value_count){convert_ticks(clock, entry->value), entry->count}))
      return false;
  }
  stats->values = XH_VIEW(*values);
  return true;
}

bool results_add_stats(shared_results *results, uint32_t which, xh_array rows, clock_change clock,
                       failure *error) {
  const grouping *group = results_grouping(results, which);
  if (!group || !results_count_calls(results) || results_sum_up(results, which))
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
