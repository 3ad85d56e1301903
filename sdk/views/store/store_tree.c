// Adds up a window of the store as a call tree.
#include "tracks.h"

#include <xhost/kit/walk.h>

// Apart from the rare figures, so that the tallies of all paths stay in the cache.
struct tally {
  uint64_t count;
  uint64_t sum;
  uint64_t max;
};

typedef struct rare_tally {
  uint64_t partial_count;
  uint64_t unwound_count;
  uint32_t node; // 1 + its index in the tree, or 0
} rare_tally;

struct counter {
  xh_store_scan scan;
  XH_VECTOR(struct tally) tallies; // by path
  XH_VECTOR(rare_tally) rare;
};

static inline void count_whole_call(struct tally *tally, uint64_t duration) {
  tally->count++;
  xh_add_to(&tally->sum, duration);
  tally->max = greater_of(tally->max, duration);
}

static void count_plain_calls(struct counter *counter) {
  xh_store_column paths = counter->scan.columns[XH_COLUMN_PATH];
  xh_store_column durations = counter->scan.columns[XH_COLUMN_DURATION];
  struct tally *tallies = counter->tallies.items;
  for (size_t i = 0, count = counter->scan.count; i < count; i++)
    count_whole_call(&tallies[xh_store_cell(paths, i)], xh_store_cell(durations, i));
}

static void count_call(struct counter *counter, size_t row) {
  const xh_store_scan *scan = &counter->scan;
  uint64_t start = xh_store_cell(scan->columns[XH_COLUMN_START], row);
  uint64_t end = xh_add_saturating(start, xh_store_cell(scan->columns[XH_COLUMN_DURATION], row));
  if (start > scan->to || end < scan->from)
    return;
  size_t path = (size_t)xh_store_cell(scan->columns[XH_COLUMN_PATH], row);
  uint64_t flags = xh_store_cell(scan->columns[XH_COLUMN_FLAGS], row);
  uint64_t duration = xh_least(end, scan->to) - greater_of(start, scan->from);
  struct tally *tally = &counter->tallies.items[path];
  if (flags & XH_CALL_PARTIAL || duration < end - start) {
    tally->count++;
    xh_add_to(&tally->sum, duration);
    counter->rare.items[path].partial_count++;
  } else {
    count_whole_call(tally, duration);
    counter->rare.items[path].unwound_count += (flags & XH_CALL_UNWOUND) != 0;
  }
}

static void count_sample(struct counter *counter, size_t row) {
  const xh_store_scan *scan = &counter->scan;
  uint64_t time = xh_store_cell(scan->columns[XH_COLUMN_START], row);
  if (time < scan->from || time > scan->to)
    return;
  struct tally *tally = &counter->tallies.items[xh_store_cell(scan->columns[XH_COLUMN_PATH], row)];
  xh_add_to(&tally->count, xh_store_cell(scan->columns[XH_COLUMN_COUNT], row));
  xh_add_to(&tally->sum, xh_store_cell(scan->columns[XH_COLUMN_WEIGHT], row));
}

static bool count_window(struct counter *counter, xh_store *store, xh_store_window window) {
  xh_store_scan *scan = &counter->scan;
  bool has_samples = store->contents.has_samples;
  xh_store_scan_init(scan, store);
  xh_store_scan_window(scan, window);
  scan->column_count = 1 + (has_samples ? XH_COLUMN_COUNT : XH_COLUMN_START);
  while (xh_store_scan_next(scan)) {
    if (!has_samples && scan->is_inside && !(scan->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND)))
      count_plain_calls(counter);
    else
      for (size_t row = 0; row < scan->count; row++)
        (has_samples ? count_sample : count_call)(counter, row);
  }
  return xh_store_scan_deinit(scan);
}

// A call's time includes that of its callees, while a sample is counted only where it ended.
static void settle_self(xh_node_list *nodes, bool has_samples) {
  for (size_t i = nodes->count; i--;) {
    const xh_node *node = &nodes->items[i];
    if (node->parent == XH_NONE)
      continue;
    xh_node *parent = &nodes->items[node->parent];
    if (has_samples) {
      xh_add_to(&parent->count, node->count);
      xh_add_to(&parent->sum, node->sum);
    } else {
      parent->self -= xh_least(parent->self, node->sum);
    }
  }
}

static bool list_nodes(struct counter *counter, const xh_store *store, xh_node_list *nodes) {
  const xh_store_path *paths = store->paths.items;
  rare_tally *rare = counter->rare.items;
  for (size_t i = store->paths.count; i--;) {
    rare[i].node |= counter->tallies.items[i].count > 0;
    if (paths[i].parent != XH_NONE)
      rare[paths[i].parent].node |= rare[i].node;
  }
  for (size_t i = 0; i < store->paths.count; i++) {
    if (!rare[i].node)
      continue;
    struct tally tally = counter->tallies.items[i];
    xh_node node = {.count = tally.count,
                    .sum = tally.sum,
                    .self = tally.sum,
                    .max = tally.max,
                    .partial_count = rare[i].partial_count,
                    .unwound_count = rare[i].unwound_count,
                    .function = paths[i].function,
                    .thread = XH_NONE,
                    .parent = paths[i].depth ? rare[paths[i].parent].node - 1 : XH_NONE};
    if (!XH_PUSH(*nodes, node))
      return lacks_memory(store);
    rare[i].node = (uint32_t)nodes->count;
    xh_link_node(nodes->items, rare[i].node - 1);
  }
  settle_self(nodes, store->contents.has_samples);
  return true;
}

bool xh_store_tree(xh_store *store, xh_store_window window, xh_node_list *nodes) {
  struct counter counter = {0};
  nodes->count = 0;
  size_t paths = store->paths.count;
  bool is_made = ((XH_EXTEND(counter.tallies, paths) && XH_EXTEND(counter.rare, paths)) ||
                  lacks_memory(store)) &&
                 count_window(&counter, store, window) && list_nodes(&counter, store, nodes);
  free(counter.tallies.items);
  free(counter.rare.items);
  return is_made;
}
