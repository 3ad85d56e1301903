#include "results/figures.h"

#include "base/crew.h"

static uint32_t wish_for(size_t index) { return XH_WANT_FUNCTION_STATS << index; }

bool figures_count_calls(const struct figures *figures) {
  return figures->wants & WANT_ANY_STATS && figures->contents & XH_INPUT_DURATIONS;
}

bool figures_init(struct figures *figures, uint32_t wants, uint32_t contents, unsigned workers,
                  failure *error) {
  // The ranges of a trace are made from the calls of each function, which either grouping counts.
  if (wants & XH_WANT_RANGES && !(contents & XH_INPUT_SAMPLED) && !(wants & XH_WANT_THREAD_STATS))
    wants |= XH_WANT_FUNCTION_STATS;
  if (wants & WANT_ANY_STATS && !(contents & XH_INPUT_DURATIONS))
    wants |= wants & XH_WANT_THREAD_STATS ? XH_WANT_THREAD_TREES : XH_WANT_TREE;
  *figures = (struct figures){.wants = wants, .contents = contents, .workers = workers};
  paths_init(&figures->paths);
  figures->trees =
      (call_trees){.paths = &figures->paths, .is_per_thread = wants & XH_WANT_THREAD_TREES};
  if (!XH_EXTEND(figures->trees.caches, (size_t)workers))
    return fail_memory(error);
  for (size_t i = 0; i < GROUPINGS; i++)
    if (wants & wish_for(i) && !(figures->groupings[i].counts = tally_create(wish_for(i), workers)))
      return fail_memory(error);
  const grouping *finer = figures_grouping(figures, XH_WANT_EDGE_STATS);
  finer = finer ? finer : figures_grouping(figures, XH_WANT_THREAD_STATS);
  if (finer && wants & XH_WANT_FUNCTION_STATS && contents & XH_INPUT_DURATIONS)
    figures->finer = finer->counts;
  if ((wants & BY_EDGE_AND_THREAD) == BY_EDGE_AND_THREAD && contents & XH_INPUT_DURATIONS &&
      !(figures->joint = tally_create(BY_EDGE_AND_THREAD, workers)))
    return fail_memory(error);
  return true;
}

void figures_deinit(struct figures *figures) {
  for (size_t i = 0; i < GROUPINGS; i++) {
    tally_destroy(figures->groupings[i].counts);
    XH_EACH (xh_stats, row, XH_VIEW(figures->groupings[i].rows))
      free((void *)row->values.items);
    free(figures->groupings[i].rows.items);
  }
  tally_destroy(figures->joint);
  trees_deinit(&figures->trees);
  paths_deinit(&figures->paths);
}

const grouping *figures_grouping(const struct figures *figures, uint32_t which) {
  for (size_t i = 0; i < GROUPINGS; i++)
    if (which == wish_for(i) && figures->groupings[i].counts)
      return &figures->groupings[i];
  return NULL;
}

uint32_t figures_ready_wishes(const struct figures *figures) {
  uint32_t wishes = (figures->wants & XH_WANT_RANGES) |
                    (figures->wants & WANT_ANY_TREE ? XH_WANT_THREAD_TREES : 0);
  for (size_t i = 0; figures_count_calls(figures) && i < GROUPINGS; i++)
    if (figures->groupings[i].counts && !figures_sum_up(figures, wish_for(i)))
      wishes |= wish_for(i);
  return wishes;
}

// The tally that counts calls at this index of the groupings, or NULL.
static struct tally *counting_tally(const struct figures *figures, size_t index) {
  if (figures->joint && wish_for(index) & BY_EDGE_AND_THREAD)
    return wish_for(index) == XH_WANT_EDGE_STATS ? figures->joint : NULL;
  return figures_sum_up(figures, wish_for(index)) ? NULL : figures->groupings[index].counts;
}

bool figures_count(struct figures *figures, unsigned worker, const call_list *calls,
                   failure *error) {
  for (size_t i = 0; i < GROUPINGS; i++) {
    struct tally *tally = counting_tally(figures, i);
    if (tally && !tally_count(tally, worker, calls->items, calls->count, error))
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
                    .unwound_count = node->unwound_count,
                    .partial_count = node->partial_count,
                    .partial_sum = node->partial_sum,
                    .partial_outermost = is_nested ? 0 : node->partial_sum};
}

static bool derive_stats(const struct figures *figures, uint32_t which, struct tally *tally,
                         failure *error) {
  const node_list *tree =
      which == XH_WANT_THREAD_STATS ? &figures->trees.by_thread : &figures->trees.merged;
  XH_VECTOR(uint32_t) on_path = {0}; // the row of each level above the node
  XH_VECTOR(uint32_t) times_on_path = {0};
  bool is_good = true;
  for (uint32_t at = tree->count ? 0 : XH_NONE; is_good && at != XH_NONE;) {
    const xh_node *node = &tree->items[at];
    while (on_path.count > node->depth)
      times_on_path.items[on_path.items[--on_path.count]]--;
    uint32_t caller = node->parent == XH_NONE ? 0 : tree->items[node->parent].function;
    uint32_t row = tally_row_number(tally, node->function, caller, node->thread);
    if (row == XH_NONE || !XH_EXTEND(times_on_path, (size_t)row + 1) || !XH_PUSH(on_path, row)) {
      is_good = fail_memory(error);
      break;
    }
    xh_stats stats =
        stats_of_node(node, times_on_path.items[row]++ > 0, figures->contents & XH_INPUT_SAMPLED);
    if (which == XH_WANT_SELF_STATS)
      stats.sum = stats.outermost = node->self;
    is_good = tally_add(tally, row, &stats, error);
    for (at = node->first_child; at == XH_NONE && node;
         node = node->parent == XH_NONE ? NULL : &tree->items[node->parent])
      at = node->next_sibling;
  }
  free(on_path.items);
  free(times_on_path.items);
  return is_good;
}

static bool flush_caches(void *context, unsigned worker, failure *error) {
  struct figures *figures = context;
  for (size_t i = 0; i < GROUPINGS; i++) {
    // Workers start at different groupings, so as not to queue for one lock.
    struct tally *tally = counting_tally(figures, (i + worker) % GROUPINGS);
    if (tally && !tally_flush(tally, worker, error))
      return false;
  }
  return true;
}

static bool settle_rows(void *context, unsigned worker, failure *error) {
  struct figures *figures = context;
  for (size_t i = 0; i < GROUPINGS; i++) {
    struct tally *tally = counting_tally(figures, i);
    if (tally && !tally_settle(tally, worker, figures->workers, error))
      return false;
  }
  return true;
}

typedef struct summing {
  struct tally *counts;
  struct tally *finer;
  bool takes_values;
  unsigned workers;
} summing;

static bool sum_up_rows(void *context, unsigned worker, failure *error) {
  const summing *job = context;
  return tally_sum_up(job->counts, job->finer, job->takes_values, worker, job->workers, error) &&
         tally_settle(job->counts, worker, job->workers, error);
}

static bool sum_up(struct figures *figures, uint32_t which, struct tally *finer, failure *error) {
  if (!finer)
    return true;
  // The thread stats are the last to need the joint ones.
  summing job = {figures_grouping(figures, which)->counts, finer, which == XH_WANT_THREAD_STATS,
                 figures->workers};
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

static bool list_rows(grouping *group, struct symbols *symbols, thread_table *threads,
                      failure *error) {
  if (!group->counts)
    return true;
  size_t count = tally_row_count(group->counts);
  XH_VECTOR(row_order) order = {0};
  bool has_room = XH_EXTEND(order, count) && XH_EXTEND(group->rows, count);
  for (size_t i = 0; has_room && i < count; i++) {
    xh_stats row = tally_group(group->counts, i);
    const xh_thread *thread = threads_get(threads, row.thread);
    order.items[i] =
        (row_order){{thread ? thread->process_id : 0, thread ? thread->thread_id : 0,
                     row.caller ? symbols_function(symbols, row.caller)->id : INT64_MIN,
                     symbols_function(symbols, row.function)->id},
                    i};
  }
  XH_SORT(order, compare_rows);
  for (size_t i = 0; has_room && i < count; i++)
    group->rows.items[i] = tally_take_row(group->counts, order.items[i].row);
  tally_empty(group->counts);
  free(order.items);
  return has_room || fail_memory(error);
}

bool figures_finish(struct figures *figures, struct symbols *symbols, thread_table *threads,
                    failure *error) {
  bool has_durations = figures->contents & XH_INPUT_DURATIONS;
  bool needs_merged_tree =
      figures->wants & XH_WANT_TREE || (figures->wants & WANT_ANY_STATS && !has_durations);
  if (figures->wants & WANT_ANY_TREE &&
      !trees_finish(&figures->trees, needs_merged_tree, has_durations, error))
    return false;
  if (!(figures->wants & WANT_ANY_STATS))
    return true;
  for (size_t i = 0; !has_durations && i < GROUPINGS; i++) {
    struct tally *tally = figures->groupings[i].counts;
    if (tally && wish_for(i) != XH_WANT_RECURSION_STATS &&
        !derive_stats(figures, wish_for(i), tally, error))
      return false;
  }
  if (!crew_run(figures->workers, flush_caches, figures, error) ||
      !crew_run(figures->workers, settle_rows, figures, error) ||
      !sum_up(figures, XH_WANT_EDGE_STATS, figures->joint, error) ||
      !sum_up(figures, XH_WANT_THREAD_STATS, figures->joint, error))
    return false;
  // Each tally is emptied as soon as it has served, since many rows take much memory.
  if (figures->joint)
    tally_empty(figures->joint);
  if (!sum_up(figures, XH_WANT_FUNCTION_STATS, figures->finer, error))
    return false;
  for (size_t i = 0; i < GROUPINGS; i++)
    if (!list_rows(&figures->groupings[i], symbols, threads, error))
      return false;
  return true;
}

xh_array figures_stats(const struct figures *figures, uint32_t which) {
  const grouping *group = figures_grouping(figures, which);
  return group ? XH_VIEW(group->rows) : xh_array_of(NULL, 0, sizeof(xh_stats));
}

xh_array figures_tree(const struct figures *figures, uint32_t which) {
  if (which == XH_WANT_TREE)
    return XH_VIEW(figures->trees.merged);
  return which == XH_WANT_THREAD_TREES ? XH_VIEW(figures->trees.by_thread)
                                       : xh_array_of(NULL, 0, sizeof(xh_node));
}
