#include "perf/metrics.h"

#include "perf/event_names.h"

#include <xhost/kit/feed.h>

enum { MOST_NAMES_IN_SUM = 8 };

typedef XH_VECTOR(perf_event *) event_set;

static bool all_pass(const event_set *set, bool (*test)(const perf_event *, const perf_event *)) {
  for (size_t i = 0; i < set->count; i++)
    if (!test(set->items[0], set->items[i]))
      return false;
  return true;
}

static bool have_one_name(const perf_event *left, const perf_event *right) {
  return is_same_name(full_name(left), full_name(right));
}

static bool have_one_plain_name(const perf_event *left, const perf_event *right) {
  return is_same_name(plain_name(left), plain_name(right));
}

static bool have_periods_that_add_up(const perf_event *left, const perf_event *right) {
  return count_the_same(left, right) && (right->fixed_period || right->fields & SAMPLE_PERIOD);
}

// It must stand for no other event, and for no part of the set.
static bool may_use_plain_name(const event_table *events, const event_set *set) {
  const perf_event *first = set->items[0];
  xh_text name = plain_name(first);
  size_t bearers = 0;
  bool is_a_full_name = false;
  for (size_t i = 0; i < events->all.count; i++) {
    bearers += is_same_name(name, events->all.items[i].plain_name);
    is_a_full_name |= is_same_name(name, full_name(&events->all.items[i]));
  }
  return bearers == set->count && all_pass(set, have_one_plain_name) &&
         (!is_a_full_name || all_pass(set, have_one_name));
}

static void put_name(xh_output *out, const event_table *events, const event_set *set) {
  const perf_event *first = set->items[0];
  if (may_use_plain_name(events, set)) {
    xh_put_bytes(out, first->plain_name.bytes, first->plain_name.size);
    return;
  }
  size_t count = all_pass(set, have_one_name) ? 1 : set->count;
  for (size_t i = 0; i < count && i < MOST_NAMES_IN_SUM; i++)
    xh_printf(out, "%s%s", i ? "+" : "", set->items[i]->name);
  xh_put(out, count > MOST_NAMES_IN_SUM ? "+..." : "");
}

static void add_metric(const event_table *events, const event_set *set, metric_role role) {
  const perf_event *first = set->items[0];
  xh_buffer name, aliases;
  put_name(xh_buffer_init(&name), events, set);
  xh_text bare = bare_name(first);
  xh_printf(xh_buffer_init(&aliases), "%.*s", (int)bare.size, bare.bytes);
  if (all_pass(set, have_one_name))
    xh_printf(&aliases.output, "|%s", first->name);
  bool sums_periods = all_pass(set, have_periods_that_add_up);
  xh_metric metric = {.size = sizeof metric,
                      .flags = sums_periods ? XH_METRIC_OF_PERIODS : 0,
                      .name = xh_buffer_text(&name).bytes,
                      .unit = sums_periods && is_clock(first) ? XH_UNIT_NANOSECONDS : XH_UNIT_COUNT,
                      .aliases = role == METRIC_OF_WISH ? NULL : xh_buffer_text(&aliases).bytes};
  event_metric added = {events->feed->add_metric(events->feed, &metric), .exists = true,
                        .sums_periods = sums_periods};
  for (size_t i = 0; i < set->count; i++)
    set->items[i]->metrics[role] = added;
  xh_buffer_deinit(&name);
  xh_buffer_deinit(&aliases);
}

static bool are_of_one_kind(const perf_event *left, const perf_event *right) {
  return !right->metrics[METRIC_OF_KIND].exists && count_the_same(left, right);
}

static bool are_namesakes(const perf_event *left, const perf_event *right) {
  return right->metrics[METRIC_OF_KIND].index == left->metrics[METRIC_OF_KIND].index &&
         have_one_name(left, right);
}

static bool are_wished(const perf_event *left, const perf_event *right) {
  return left->is_wished && right->is_wished;
}

// The set has room for all events.
static void gather(event_set *set, event_table *events, const perf_event *first,
                   bool (*belong_together)(const perf_event *, const perf_event *)) {
  set->count = 0;
  for (size_t i = 0; i < events->all.count; i++)
    if (belong_together(first, &events->all.items[i]))
      set->items[set->count++] = &events->all.items[i];
}

static bool is_set_of(const event_table *events, const event_set *set, event_metric metric,
                      metric_role role) {
  size_t members = 0;
  for (size_t i = 0; i < events->all.count; i++)
    members += is_same_metric(events->all.items[i].metrics[role], metric);
  for (size_t i = 0; i < set->count; i++)
    if (!is_same_metric(set->items[i]->metrics[role], metric))
      return false;
  return members == set->count;
}

// Two roles share a metric if their sets are the same.
static void give_metric(const event_table *events, const event_set *set, metric_role role) {
  for (metric_role earlier = 0; earlier < role; earlier++) {
    event_metric metric = set->items[0]->metrics[earlier];
    if (!is_set_of(events, set, metric, earlier))
      continue;
    for (size_t i = 0; i < set->count; i++)
      set->items[i]->metrics[role] = metric;
    return;
  }
  add_metric(events, set, role);
}

bool declare_metrics(event_table *events) {
  static bool (*const belong_together[METRIC_ROLES])(const perf_event *, const perf_event *) = {
      are_of_one_kind, are_namesakes, are_wished};
  event_set set = {0};
  if (!XH_RESERVE(set, events->all.count))
    return xh_feed_no_memory(events->feed);
  bool has_real_event = false;
  for (size_t i = 0; i < events->all.count; i++) {
    events->all.items[i].plain_name = plain_name(&events->all.items[i]);
    has_real_event |= !is_dummy(&events->all.items[i]);
  }
  for (metric_role role = 0; role < METRIC_ROLES; role++)
    for (size_t i = 0; i < events->all.count; i++) {
      const perf_event *event = &events->all.items[i];
      if (event->metrics[role].exists || (has_real_event && is_dummy(event)) ||
          !belong_together[role](event, event))
        continue;
      gather(&set, events, event, belong_together[role]);
      give_metric(events, &set, role);
    }
  free(set.items);
  return true;
}
