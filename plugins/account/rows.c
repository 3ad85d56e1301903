// The choice and order of rows, and their weights in each metric.
#include "account.h"

#include <xhost/kit/map.h>

xh_stats figures_of(const row *entry) {
  xh_stats figures = *entry->stats;
  if (entry->has_open_time) {
    xh_add_to(&figures.sum, figures.partial_sum);
    xh_add_to(&figures.self, figures.partial_self);
    xh_add_to(&figures.outermost, figures.partial_outermost);
  }
  return figures;
}

static int compare_rows(const void *left_item, const void *right_item) {
  const row *left = left_item, *right = right_item;
  if (left->thread != right->thread)
    return xh_compare_threads(left->thread, right->thread);
  int order = left->name ? strcmp(left->name, right->name) : XH_COMPARE(left->key, right->key);
  return order ? left->direction * order : XH_COMPARE(left->id, right->id);
}

static uint64_t key_of(const report *account, const row *entry, xh_figure figure) {
  xh_stats figures = figures_of(entry);
  if (account->metrics.count) {
    figures.sum = figures.outermost = weights_of(account, entry, 0).total;
    figures.self = weights_of(account, entry, 0).self;
  }
  return xh_figure_of(&figures, figure);
}

static void set_order(const report *account, const selection *chosen, row *entry) {
  bool ascends = chosen->sort == SORT_ID || chosen->sort == SORT_NAME;
  entry->direction = ascends != chosen->reverses ? 1 : -1;
  if (chosen->sort == SORT_NAME)
    entry->name = xh_name_of(account->host, entry->stats->function);
  else if (chosen->sort == SORT_ID)
    entry->key = (uint64_t)((int64_t)entry->id - INT32_MIN);
  else
    entry->key = key_of(account, entry, chosen->sort);
}

static void keep_top(rows *sorted, uint64_t top) {
  size_t kept = 0;
  uint64_t rank = 0;
  for (size_t i = 0; i < sorted->count; i++) {
    row entry = sorted->items[i];
    rank = kept && sorted->items[kept - 1].thread == entry.thread ? rank + 1 : 0;
    if (rank < top)
      sorted->items[kept++] = entry;
  }
  sorted->count = kept;
}

// The rows of the first metric keep their indexes, and those that only others have follow.
static bool weigh_rows(report *account, uint32_t which, uint32_t metric, xh_map *numbers) {
  size_t metric_count = account->metrics.count;
  weights *whole = &account->wholes.items[metric];
  XH_EACH (xh_stats, stats, xh_weights(account->host)->stats(account->host, which, metric)) {
    size_t known = numbers->count;
    size_t number = xh_map_number(numbers, xh_pair_key(stats->thread, stats->function));
    xh_stats blank = {.function = stats->function, .thread = stats->thread};
    if (number == XH_NONE || !XH_EXTEND(account->weighed, (number + 1) * metric_count) ||
        (metric && number == known && !XH_PUSH(account->blanks, blank)))
      return false;
    account->weighed.items[number * metric_count + metric] =
        (weights){stats->sum, stats->self, stats->count};
    xh_add_to(&whole->total, stats->self);
  }
  XH_EACH (xh_node, node,
           xh_weights(account->host)->tree(account->host, tree_behind(which), metric))
    xh_add_to(&whole->samples, node->leaf_count);
  return true;
}

static bool weigh_all_rows(report *account, uint32_t which) {
  account->metrics = xh_weights(account->host)->metrics(account->host);
  xh_map numbers = {0};
  bool has_room = XH_EXTEND(account->wholes, account->metrics.count);
  for (uint32_t metric = 0; has_room && metric < account->metrics.count; metric++)
    has_room = weigh_rows(account, which, metric, &numbers);
  xh_map_deinit(&numbers);
  return has_room;
}

static bool add_row(report *account, selection *chosen, const xh_stats *stats, uint32_t number) {
  if (!xh_is_wanted(&chosen->functions, stats->function))
    return true;
  const xh_function *facts = xh_function_of(account->host, stats->function);
  row entry = {.stats = stats,
               .thread = account->per_thread ? xh_thread_of(account->host, stats->thread) : NULL,
               .key = stats->partial_outermost,
               .id = facts->id,
               .direction = -1,
               .number = number,
               .has_open_time =
                   stats->partial_count && facts->flags & XH_FUNCTION_GROUP && !facts->base};
  if (stats->partial_count && !XH_PUSH(account->open, entry))
    return false;
  set_order(account, chosen, &entry);
  return !(stats->count || entry.has_open_time || account->metrics.count) ||
         XH_PUSH(account->finished, entry);
}

bool collect_rows(report *account, selection *chosen) {
  if (account->trace->contents & XH_INPUT_SAMPLED && !weigh_all_rows(account, chosen->which))
    return false;
  uint32_t number = 0;
  XH_EACH (xh_stats, stats, xh_results(account->host)->stats(account->host, chosen->which))
    if (!add_row(account, chosen, stats, number++))
      return false;
  for (size_t i = 0; i < account->blanks.count; i++)
    if (!add_row(account, chosen, &account->blanks.items[i], number++))
      return false;
  XH_SORT(account->open, compare_rows);
  XH_SORT(account->finished, compare_rows);
  account->finished_count = account->finished.count;
  if (chosen->top)
    keep_top(&account->finished, chosen->top);
  return true;
}

void report_deinit(report *account) {
  free(account->finished.items);
  free(account->open.items);
  free(account->weighed.items);
  free(account->wholes.items);
  free(account->blanks.items);
}
