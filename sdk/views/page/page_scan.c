// Studies several functions in one scan of the store.
#include "study.h"

enum { MOST_REPLAYED = 100000, CALLS_FOR_EACH_REPLAYED = 12 };

struct path_role {
  uint8_t study; // 1 + its index, or 0
  bool is_nested;
  bool is_inside; // of the function that is being looked at
};

typedef XH_VECTOR(struct path_role) path_roles;

int xh_page_compare_places(xh_store_place left, xh_store_place right) {
  return left.lane != right.lane     ? XH_COMPARE(left.lane, right.lane)
         : left.depth != right.depth ? XH_COMPARE(left.depth, right.depth)
                                     : XH_COMPARE(left.index, right.index);
}

static int compare_slowest_first(const void *left_item, const void *right_item) {
  const stored_call *left = left_item, *right = right_item;
  return left->duration != right->duration ? XH_COMPARE(right->duration, left->duration)
                                           : xh_page_compare_places(left->place, right->place);
}

static int compare_durations(const void *left, const void *right) {
  return XH_COMPARE(((const counted_calls *)left)->example.duration,
                    ((const counted_calls *)right)->example.duration);
}

// Marks the function's paths, and works out how many of its calls the budget can replay.
static void assign_paths(const xh_page *page, path_roles *roles, struct study *study,
                         uint8_t number, uint64_t budget) {
  uint64_t outermost = 0, inside = 0;
  for (size_t i = 0; i < roles->count; i++) {
    const xh_node *node = XH_AT(xh_node, page->merged.nodes, i);
    struct path_role *role = &roles->items[i];
    bool is_below = node->parent != XH_NONE && roles->items[node->parent].is_inside;
    role->is_inside = is_below || node->function == study->function;
    inside += role->is_inside ? node->count : 0;
    if (node->function == study->function) {
      *role = (struct path_role){number, is_below, true};
      outermost += is_below ? 0 : node->count;
    }
  }
  uint64_t most = xh_least(budget / CALLS_FOR_EACH_REPLAYED, MOST_REPLAYED);
  study->most_replayed = (size_t)xh_least(most, inside ? xh_rescale(budget, inside, outermost) : 0);
}

static size_t slow_calls_kept(const struct study *study) {
  return study->most_replayed / 10 > LISTED_SLOW_CALLS ? study->most_replayed / 10
                                                       : LISTED_SLOW_CALLS;
}

static void trim_slowest(struct study *study) {
  XH_SORT(study->slowest, compare_slowest_first);
  if (study->slowest.count >= slow_calls_kept(study)) {
    study->slowest.count = slow_calls_kept(study);
    study->least_slow =
        xh_add_saturating(study->slowest.items[study->slowest.count - 1].duration, 1);
  }
}

// A hash, since every nth call could fall in step with the program.
static bool is_drawn(const struct study *study, xh_store_place place) {
  uint64_t key = xh_hash(xh_pair_key(place.lane, place.depth)) << 32 ^ place.index;
  return (xh_hash(key) & study->drawn_mask) == 0;
}

static bool draw(struct study *study, const stored_call *call) {
  study->outermost_count++;
  if (!study->most_replayed || !is_drawn(study, call->place))
    return true;
  if (!XH_PUSH(study->drawn, *call))
    return false;
  if (study->drawn.count > study->most_replayed) {
    study->drawn_mask = study->drawn_mask << 1 | 1;
    size_t kept = 0;
    for (size_t i = 0; i < study->drawn.count; i++)
      if (is_drawn(study, study->drawn.items[i].place))
        study->drawn.items[kept++] = study->drawn.items[i];
    study->drawn.count = kept;
  }
  return true;
}

static bool count_duration(struct study *study, const stored_call *call) {
  uint32_t number = xh_map_number(&study->duration_numbers, call->duration);
  if (number == XH_NONE ||
      (number == study->durations.count && !XH_PUSH(study->durations, (counted_calls){0, *call})))
    return false;
  study->durations.items[number].count++;
  return true;
}

static void rank_counted(struct study *study) {
  XH_SORT(study->durations, compare_durations);
  const counted_calls *next = study->durations.items;
  uint64_t passed = 0;
  for (size_t i = 0; study->durations.count && i < RANKS; i++) {
    while (next + 1 < study->durations.items + study->durations.count &&
           passed + next->count <= rank_among(study->count, i))
      passed += next++->count;
    study->ranked[i] = next->example;
  }
}

static void look_for_ranks(struct study *study, const stored_call *call) {
  for (unsigned left = study->missing_ranks; left; left &= left - 1) {
    unsigned rank = (unsigned)__builtin_ctz(left);
    if (call->duration == study->rank_durations[rank]) {
      study->ranked[rank] = *call;
      study->missing_ranks &= ~(1u << rank);
    }
  }
}

static bool plan_ranks(xh_page *page, xh_store_window window, struct study *study) {
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  study->counts_durations = window.from > contents->from || window.to < contents->to;
  if (study->counts_durations)
    return true;
  study->missing_ranks = (1u << RANKS) - 1;
  uint32_t thread = window.lane == XH_NONE ? XH_NONE : contents->lanes[window.lane].thread;
  return xh_page_find_ranks(&page->latency, study->function, thread, study->rank_durations);
}

static bool add_call(struct study *study, const stored_call *call, size_t column) {
  study->count++;
  counted_calls *cell = &study->cells[(size_t)bucket_of(call->duration) * HEAT_COLUMNS + column];
  if (cell->count++ == 0 || call->duration > cell->example.duration)
    cell->example = *call;
  look_for_ranks(study, call);
  if (study->counts_durations && !count_duration(study, call))
    return false;
  if (call->duration >= study->least_slow) {
    if (!XH_PUSH(study->slowest, *call))
      return false;
    if (study->slowest.count >= 2 * slow_calls_kept(study))
      trim_slowest(study);
  }
  return call->is_nested || draw(study, call);
}

static bool study_block(const xh_store_scan *scan, const struct path_role *roles,
                        struct study *studies) {
  double columns_per_tick = (double)HEAT_COLUMNS / ((double)(scan->to - scan->from) + 1);
  xh_store_column paths = scan->columns[XH_COLUMN_PATH];
  for (size_t row = 0, count = scan->count; row < count; row++) {
    struct path_role role = roles[xh_store_cell(paths, row)];
    if (!role.study || xh_store_cell(scan->columns[XH_COLUMN_FLAGS], row) & XH_CALL_PARTIAL)
      continue;
    stored_call call = {{scan->first.index + row, scan->first.lane, scan->first.depth},
                        xh_store_cell(scan->columns[XH_COLUMN_START], row),
                        xh_store_cell(scan->columns[XH_COLUMN_DURATION], row),
                        role.is_nested};
    if (call.start < scan->from || xh_add_saturating(call.start, call.duration) > scan->to)
      continue;
    size_t column = (size_t)((double)(call.start - scan->from) * columns_per_tick);
    if (!add_call(&studies[role.study - 1], &call, (size_t)xh_least(column, HEAT_COLUMNS - 1)))
      return false;
  }
  return true;
}

bool xh_page_study(xh_page *page, xh_store_window window, struct study *studies, size_t count,
                   uint64_t budget) {
  for (size_t i = 0; i < count; i++)
    if (!plan_ranks(page, window, &studies[i]))
      return false;
  begin_scan(page);
  path_roles roles = {0};
  XH_VECTOR(uint32_t) functions = {0};
  bool is_good = XH_EXTEND(roles, (size_t)page->merged.nodes.count);
  for (size_t i = 0; is_good && i < count; i++) {
    assign_paths(page, &roles, &studies[i], (uint8_t)(i + 1), budget);
    studies[i].cells = calloc((size_t)BUCKETS * HEAT_COLUMNS, sizeof *studies[i].cells);
    is_good = studies[i].cells && XH_PUSH(functions, studies[i].function);
  }
  xh_store_scan scan;
  xh_store_scan_init(&scan, page->store);
  xh_store_scan_window(&scan, window);
  xh_store_scan_functions(&scan, XH_VIEW(functions));
  scan.column_count = XH_COLUMN_START + 1;
  while (is_good && roles.count && xh_store_scan_next(&scan))
    is_good = study_block(&scan, roles.items, studies);
  for (size_t i = 0; i < count; i++) {
    trim_slowest(&studies[i]);
    xh_map_deinit(&studies[i].duration_numbers);
    rank_counted(&studies[i]);
  }
  free(roles.items);
  free(functions.items);
  end_scan(page);
  return checked(page, xh_store_scan_deinit(&scan)) && is_good;
}

void xh_page_study_deinit(struct study *study) {
  free(study->cells);
  free(study->durations.items);
  free(study->slowest.items);
  free(study->drawn.items);
}
