#include "perf/metrics.h"

#include "perf/event_names.h"

#include <xhost/kit/feed.h>

enum { MOST_NAMES_IN_SUM = 8 };

typedef XH_VECTOR(perf_event *) event_set;

// Sets of events, numbered by a key of any bytes.
typedef struct set_table {
  xh_strings keys;
  XH_VECTOR(event_set) sets;
} set_table;

typedef struct event_index {
  set_table by_role[METRIC_ROLES];
  set_table by_plain_name;
  set_table by_full_name;
  set_table by_name_within_device;
  bool lacks_memory;
} event_index;

static void file_event(event_index *index, set_table *table, xh_text key, perf_event *event) {
  uint32_t number = xh_strings_number(&table->keys, key.bytes, key.size);
  index->lacks_memory |= number == XH_NONE || !XH_EXTEND(table->sets, (size_t)number + 1) ||
                         !XH_PUSH(table->sets.items[number], event);
}

static event_set find_set(const set_table *table, xh_text key) {
  uint32_t number = xh_strings_find(&table->keys, key.bytes, key.size);
  return number < table->sets.count ? table->sets.items[number] : (event_set){0};
}

static void set_table_deinit(set_table *table) {
  for (size_t i = 0; i < table->sets.count; i++)
    free(table->sets.items[i].items);
  free(table->sets.items);
  xh_strings_deinit(&table->keys);
}

static void index_event(event_index *index, perf_event *event) {
  // The same event on another kind of core is of the first one's kind.
  event_set twins = find_set(&index->by_name_within_device, name_within_device(event));
  const perf_event *model =
      twins.count && count_the_same(twins.items[0], event) ? twins.items[0] : event;
  uint64_t key[] = {model->type, is_clock(model) ? SOFTWARE_CPU_CLOCK : model->config,
                    is_clock(model) ? 0 : model->config1,
                    xh_hash_bytes(event->name, strlen(event->name))};
  xh_text kind_and_name = {(const char *)key, sizeof key};
  xh_text kind = {kind_and_name.bytes, sizeof key - sizeof *key};
  file_event(index, &index->by_role[METRIC_OF_KIND], kind, event);
  file_event(index, &index->by_role[METRIC_OF_NAME], kind_and_name, event);
  if (event->is_wished)
    file_event(index, &index->by_role[METRIC_OF_WISH], (xh_text){"", 0}, event);
  file_event(index, &index->by_plain_name, plain_name(event), event);
  file_event(index, &index->by_full_name, full_name(event), event);
  file_event(index, &index->by_name_within_device, name_within_device(event), event);
}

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

// cpu-clock and task-clock each measure all of the time, so their sum would be twice the truth.
static bool have_periods_that_add_up(const perf_event *left, const perf_event *right) {
  return count_the_same(left, right) && !(is_clock(left) && left->config != right->config) &&
         (right->fixed_period || right->fields & SAMPLE_PERIOD);
}

// It must stand for no other event, and for no part of the set.
static bool may_use_plain_name(const event_index *index, const event_set *set) {
  xh_text name = plain_name(set->items[0]);
  return find_set(&index->by_plain_name, name).count == set->count &&
         all_pass(set, have_one_plain_name) &&
         (!find_set(&index->by_full_name, name).count || all_pass(set, have_one_name));
}

static void put_name(xh_output *out, const event_index *index, const event_set *set) {
  if (may_use_plain_name(index, set)) {
    xh_text name = plain_name(set->items[0]);
    xh_put_bytes(out, name.bytes, name.size);
    return;
  }
  size_t count = all_pass(set, have_one_name) ? 1 : set->count;
  for (size_t i = 0; i < count && i < MOST_NAMES_IN_SUM; i++)
    xh_printf(out, "%s%s", i ? "+" : "", set->items[i]->name);
  xh_put(out, count > MOST_NAMES_IN_SUM ? "+..." : "");
}

static event_metric add_metric(const xh_feed *feed, const event_index *index, const event_set *set,
                               metric_role role) {
  const perf_event *first = set->items[0];
  xh_buffer name, aliases;
  put_name(xh_buffer_init(&name), index, set);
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
  event_metric added = {feed->add_metric(feed, &metric), (uint32_t)set->count, true, sums_periods};
  xh_buffer_deinit(&name);
  xh_buffer_deinit(&aliases);
  return added;
}

// The metric of an earlier role that has just these events, if there is one.
static event_metric find_metric(const event_set *set, metric_role role) {
  for (metric_role earlier = 0; earlier < role; earlier++) {
    event_metric metric = set->items[0]->metrics[earlier];
    size_t members = 0;
    for (size_t i = 0; i < set->count; i++)
      members += is_same_metric(set->items[i]->metrics[earlier], metric);
    if (members == set->count && members == metric.event_count)
      return metric;
  }
  return (event_metric){0};
}

static void give_metrics(const xh_feed *feed, const event_index *index, metric_role role) {
  const set_table *table = &index->by_role[role];
  for (size_t number = 0; number < table->sets.count; number++) {
    const event_set *set = &table->sets.items[number];
    event_metric metric = find_metric(set, role);
    if (!metric.exists)
      metric = add_metric(feed, index, set, role);
    for (size_t i = 0; i < set->count; i++)
      set->items[i]->metrics[role] = metric;
  }
}

bool declare_metrics(event_table *events) {
  event_index index = {0};
  for (size_t i = 0; i < events->all.count; i++)
    if (!is_dummy(&events->all.items[i]) || events->all.items[i].is_wished)
      index_event(&index, &events->all.items[i]);
  for (metric_role role = 0; role < METRIC_ROLES; role++) {
    if (!index.lacks_memory)
      give_metrics(events->feed, &index, role);
    set_table_deinit(&index.by_role[role]);
  }
  set_table_deinit(&index.by_plain_name);
  set_table_deinit(&index.by_full_name);
  set_table_deinit(&index.by_name_within_device);
  return !index.lacks_memory || xh_feed_no_memory(events->feed);
}
