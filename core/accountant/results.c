#include "accountant/results.h"

#include "base/crew.h"

static uint32_t wish_for(size_t index) { return XH_WANT_FUNCTION_STATS << index; }

bool results_count_calls(const shared_results *results) {
  return results->wants & WANT_ANY_STATS && results->contents & XH_INPUT_DURATIONS;
}

bool results_init(shared_results *results, uint32_t wants, uint32_t contents, unsigned workers,
                  failure *error) {
  // The ranges of a trace are made from the calls of each function, which either grouping counts.
  if (wants & XH_WANT_RANGES && !(contents & XH_INPUT_SAMPLED) && !(wants & XH_WANT_THREAD_STATS))
    wants |= XH_WANT_FUNCTION_STATS;
  if (wants & WANT_ANY_STATS && !(contents & XH_INPUT_DURATIONS))
    wants |= wants & XH_WANT_THREAD_STATS ? XH_WANT_THREAD_TREES : XH_WANT_TREE;
  *results = (shared_results){.wants = wants, .contents = contents, .workers = workers};
  paths_init(&results->paths);
  results->trees =
      (call_trees){.paths = &results->paths, .is_per_thread = wants & XH_WANT_THREAD_TREES};
  for (size_t i = 0; i < GROUPINGS; i++)
    if (wants & wish_for(i) && !(results->groupings[i].counts = tally_create(wish_for(i), workers)))
      return fail_memory(error);
  const grouping *finer = results_grouping(results, XH_WANT_EDGE_STATS);
  finer = finer ? finer : results_grouping(results, XH_WANT_THREAD_STATS);
  if (finer && wants & XH_WANT_FUNCTION_STATS && contents & XH_INPUT_DURATIONS)
    results->finer = finer->counts;
  if ((wants & BY_EDGE_AND_THREAD) == BY_EDGE_AND_THREAD && contents & XH_INPUT_DURATIONS &&
      !(results->joint = tally_create(BY_EDGE_AND_THREAD, workers)))
    return fail_memory(error);
  return true;
}

void results_deinit(shared_results *results) {
  for (size_t i = 0; i < GROUPINGS; i++) {
    tally_destroy(results->groupings[i].counts);
    free(results->groupings[i].rows.items);
  }
  tally_destroy(results->joint);
  trees_deinit(&results->trees);
  paths_deinit(&results->paths);
}

const grouping *results_grouping(const shared_results *results, uint32_t which) {
  for (size_t i = 0; i < GROUPINGS; i++)
    if (which == wish_for(i) && results->groupings[i].counts)
      return &results->groupings[i];
  return NULL;
}

// The tally that counts calls at this index of the groupings, or NULL.
static tally *counting_tally(const shared_results *results, size_t index) {
  if (results->joint && wish_for(index) & BY_EDGE_AND_THREAD)
    return wish_for(index) == XH_WANT_EDGE_STATS ? results->joint : NULL;
  return results_sum_up(results, wish_for(index)) ? NULL : results->groupings[index].counts;
}

bool results_count(shared_results *results, unsigned worker, const call_list *calls,
                   failure *error) {
  for (size_t i = 0; i < GROUPINGS; i++) {
    tally *counts = counting_tally(results, i);
    if (counts && !tally_count(counts, worker, calls->items, calls->count, error))
      return false;
  }
  return true;
}

// A sample passes through a recursive function several times, but counts once.
static xh_stats stats_of_node(const xh_node *node, bool is_nested, bool is_sampled) {
  bool counts = !is_nested || !is_sampled;
  uint64_t sum = node->sum - node->partial_sum;
  return (xh_stats){.count = counts ? node->count - node->partial_count : 0,
                    .sum = counts ? sum : 0,
                    .self = node->self,
                    .outermost = is_nested ? 0 : sum,
                    .partial_count = node->partial_count,
                    .partial_sum = node->partial_sum};
}

static bool derive_stats(const shared_results *results, uint32_t which, tally *counts,
                         failure *error) {
  const node_list *tree =
      which == XH_WANT_THREAD_STATS ? &results->trees.by_thread : &results->trees.merged;
  XH_VECTOR(uint32_t) on_path = {0}; // the row of each level above the node
  XH_VECTOR(uint32_t) times_on_path = {0};
  bool is_good = true;
  for (uint32_t at = tree->count ? 0 : XH_NONE; is_good && at != XH_NONE;) {
    const xh_node *node = &tree->items[at];
    while (on_path.count > node->depth)
      times_on_path.items[on_path.items[--on_path.count]]--;
    uint32_t caller = node->parent == XH_NONE ? 0 : tree->items[node->parent].function;
    uint32_t row = tally_row_number(counts, node->function, caller, node->thread);
    if (row == XH_NONE || !XH_EXTEND(times_on_path, (size_t)row + 1) || !XH_PUSH(on_path, row)) {
      is_good = fail_memory(error);
      break;
    }
    xh_stats stats =
        stats_of_node(node, times_on_path.items[row]++ > 0, results->contents & XH_INPUT_SAMPLED);
    if (which == XH_WANT_SELF_STATS)
      stats.sum = stats.outermost = node->self;
    is_good = tally_add(counts, row, &stats, error);
    for (at = node->first_child; at == XH_NONE && node;
         node = node->parent == XH_NONE ? NULL : &tree->items[node->parent])
      at = node->next_sibling;
  }
  free(on_path.items);
  free(times_on_path.items);
  return is_good;
}

static bool flush_caches(void *context, unsigned worker, failure *error) {
  shared_results *results = context;
  for (size_t i = 0; i < GROUPINGS; i++) {
    // Workers start at different groupings, so as not to queue for one lock.
    tally *counts = counting_tally(results, (i + worker) % GROUPINGS);
    if (counts && !tally_flush(counts, worker, error))
      return false;
  }
  return true;
}

static bool settle_rows(void *context, unsigned worker, failure *error) {
  shared_results *results = context;
  for (size_t i = 0; i < GROUPINGS; i++) {
    tally *counts = counting_tally(results, i);
    if (counts && !tally_settle(counts, worker, results->workers, error))
      return false;
  }
  return true;
}

typedef struct summing {
  tally *counts;
  tally *finer;
  bool takes_values;
  unsigned workers;
} summing;

static bool sum_up_rows(void *context, unsigned worker, failure *error) {
  const summing *job = context;
  return tally_sum_up(job->counts, job->finer, job->takes_values, worker, job->workers, error) &&
         tally_settle(job->counts, worker, job->workers, error);
}

static bool sum_up(shared_results *results, uint32_t which, tally *finer, failure *error) {
  if (!finer)
    return true;
  // The thread stats are the last to need the joint ones.
  summing job = {results_grouping(results, which)->counts, finer, which == XH_WANT_THREAD_STATS,
                 results->workers};
  return tally_add_rows(job.counts, finer, error) &&
         crew_run(job.workers, sum_up_rows, &job, error);
}

typedef struct row_order {
  int64_t ids[4];
  size_t row;
} row_order;

static int compare_rows(const void *left, const void *right) {
  const int64_t *left_ids = ((const row_order *)left)->ids;
  const int64_t *right_ids = ((const row_order *)right)->ids;
  size_t at = 0;
  while (at < 3 && left_ids[at] == right_ids[at])
    at++;
  return XH_COMPARE(left_ids[at], right_ids[at]);
}

static bool list_rows(grouping *group, symbols *names, thread_table *threads, failure *error) {
  size_t count = tally_row_count(group->counts);
  XH_VECTOR(row_order) order = {0};
  bool has_room = XH_EXTEND(order, count) && XH_EXTEND(group->rows, count);
  for (size_t i = 0; has_room && i < count; i++) {
    const xh_stats *row = tally_row(group->counts, i);
    const xh_thread *thread = threads_get(threads, row->thread);
    order.items[i] =
        (row_order){{thread ? thread->process_id : 0, thread ? thread->thread_id : 0,
                     row->caller ? symbols_function(names, row->caller)->id : INT64_MIN,
                     symbols_function(names, row->function)->id},
                    i};
  }
  XH_SORT(order, compare_rows);
  for (size_t i = 0; has_room && i < count; i++)
    group->rows.items[i] = *tally_row(group->counts, order.items[i].row);
  free(order.items);
  return has_room || fail_memory(error);
}

bool results_finish(shared_results *results, symbols *names, thread_table *threads,
                    failure *error) {
  bool has_durations = results->contents & XH_INPUT_DURATIONS;
  if (results->wants & WANT_ANY_TREE && !trees_finish(&results->trees, has_durations, error))
    return false;
  if (!(results->wants & WANT_ANY_STATS))
    return true;
  for (size_t i = 0; !has_durations && i < GROUPINGS; i++) {
    tally *counts = results->groupings[i].counts;
    if (counts && wish_for(i) != XH_WANT_RECURSION_STATS &&
        !derive_stats(results, wish_for(i), counts, error))
      return false;
  }
  if (!crew_run(results->workers, flush_caches, results, error) ||
      !crew_run(results->workers, settle_rows, results, error) ||
      !sum_up(results, XH_WANT_EDGE_STATS, results->joint, error) ||
      !sum_up(results, XH_WANT_THREAD_STATS, results->joint, error) ||
      !sum_up(results, XH_WANT_FUNCTION_STATS, results->finer, error))
    return false;
  for (size_t i = 0; i < GROUPINGS; i++)
    if (results->groupings[i].counts && !list_rows(&results->groupings[i], names, threads, error))
      return false;
  return true;
}

xh_array results_stats(const shared_results *results, uint32_t which) {
  const grouping *group = results_grouping(results, which);
  return group ? XH_VIEW(group->rows) : xh_array_of(NULL, 0, sizeof(xh_stats));
}

xh_array results_tree(const shared_results *results, uint32_t which) {
  if (which == XH_WANT_TREE)
    return XH_VIEW(results->trees.merged);
  return which == XH_WANT_THREAD_TREES ? XH_VIEW(results->trees.by_thread)
                                       : xh_array_of(NULL, 0, sizeof(xh_node));
}
