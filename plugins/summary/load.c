#include "load.h"

#include "layout.h"
#include "values.h"

#include <xhost/kit/map.h>
#include <xhost/kit/units.h>

typedef struct loader {
  database *from;
  const xh_feed *feed;
  xh_map modules; // each from the file's ids to the host's indexes
  xh_map threads;
  xh_map functions;
  xh_map node_ids;
  XH_VECTOR(xh_node) nodes;
  value_list values;
} loader;

static void remember(loader *self, xh_map *indexes, uint64_t id, uint32_t index) {
  if (!xh_map_put(indexes, id, index))
    database_fault(self->from, "out of memory");
}

static uint32_t take_reference(loader *self, const xh_map *indexes) {
  uint32_t index = xh_map_find(indexes, take_number(self->from));
  if (index == XH_NONE)
    database_fault(self->from, "it refers to a row that is missing");
  return index;
}

static uint32_t take_optional_reference(loader *self, const xh_map *indexes, uint32_t none) {
  if (!column_is_null(self->from))
    return take_reference(self, indexes);
  take_optional_number(self->from);
  return none;
}

static uint32_t take_kind(loader *self, const named_kind *kinds, size_t count) {
  const char *name = take_text(self->from);
  for (size_t i = 0; i < count; i++)
    if (strcmp(name, kinds[i].name) == 0)
      return kinds[i].value;
  return database_fault(self->from, "its kind is unknown");
}

static void take_figures(loader *self, void *row, const size_t *offsets, size_t count) {
  for (size_t i = 0; i < count; i++)
    *(uint64_t *)((char *)row + offsets[i]) = take_number(self->from);
}

static void load_repair(loader *self) {
  const char *name = take_text(self->from);
  const char *description = take_text(self->from);
  self->feed->repair(self->feed, name, description, take_number(self->from), XH_NO_PLACE);
}

static void load_module(loader *self) {
  uint64_t id = take_number(self->from);
  const char *path = take_text(self->from);
  const char *build_id = take_optional_text(self->from);
  remember(self, &self->modules, id, self->feed->module(self->feed, path, build_id));
}

static void load_thread(loader *self) {
  const xh_feed *feed = self->feed;
  uint64_t id = take_number(self->from);
  int64_t process_id = (int64_t)take_number(self->from);
  uint32_t thread = feed->thread(feed, process_id, (int64_t)take_number(self->from));
  const char *name = take_optional_text(self->from);
  const char *process_name = take_optional_text(self->from);
  if (name)
    feed->name_thread(feed, thread, name);
  if (process_name)
    feed->name_process(feed, process_id, process_name);
  remember(self, &self->threads, id, thread);
}

static void load_function(loader *self) {
  database *from = self->from;
  xh_function function = {.size = sizeof function};
  xh_source_line line = {.size = sizeof line};
  uint64_t id = take_number(from);
  take_text(from); // the name follows from the rest
  function.symbol = take_optional_text(from);
  function.ordinal = (uint32_t)take_number(from);
  function.flags = column_is_null(from) ? 0 : XH_FUNCTION_XRAY_ID;
  function.id = (int32_t)take_optional_number(from);
  function.flags |= take_number(from) ? XH_FUNCTION_OFF_CPU : 0;
  function.module = take_optional_reference(self, &self->modules, 0);
  function.address = take_number(from);
  function.code_size = take_number(from);
  line.file = take_optional_text(from);
  line.line = (uint32_t)take_optional_number(from);
  line.column = (uint32_t)take_optional_number(from);
  if (from->has_failed)
    return;
  const xh_feed *feed = self->feed;
  remember(self, &self->functions, id,
           function.symbol || function.flags & XH_FUNCTION_XRAY_ID
               ? feed->named_function(feed, &function, &line)
               : feed->function_at(feed, function.module, function.address));
}

static bool values_agree(const xh_stats *stats) {
  uint64_t count = 0;
  uint64_t sum = 0;
  XH_EACH (xh_value_count, entry, stats->values) {
    count = xh_add_saturating(count, entry->count);
    sum = xh_add_saturating(sum, xh_multiply_saturating(entry->value, entry->count));
  }
  return count == stats->count && sum == stats->sum;
}

static void load_stats(loader *self) {
  xh_stats stats = {0};
  uint32_t which = take_kind(self, groupings, GROUPINGS);
  stats.function = take_reference(self, &self->functions);
  stats.caller = take_optional_reference(self, &self->functions, 0);
  stats.thread = which == XH_WANT_THREAD_STATS
                     ? take_reference(self, &self->threads)
                     : take_optional_reference(self, &self->threads, XH_NONE);
  size_t size;
  const uint8_t *bytes = take_blob(self->from, &size);
  if (!XH_RESERVE(self->values, size))
    database_fault(self->from, "out of memory");
  else if (!values_decode(bytes, size, &self->values))
    database_fault(self->from, "value_counts cannot be decoded");
  stats.values = XH_VIEW(self->values);
  take_figures(self, &stats, stats_figures, STATS_FIGURES);
  if (!values_agree(&stats))
    database_fault(self->from, "its count or sum is not that of value_counts");
  if (!self->from->has_failed)
    self->feed->add_stats(self->feed, which, xh_array_of(&stats, 1, sizeof stats));
}

static void load_node(loader *self) {
  xh_node node = {0};
  uint64_t id = take_number(self->from);
  node.parent = take_optional_reference(self, &self->node_ids, XH_NONE);
  node.function = take_reference(self, &self->functions);
  node.thread = take_reference(self, &self->threads);
  node.squares = take_wide(self->from);
  node.self_squares = take_wide(self->from);
  take_figures(self, &node, node_figures, NODE_FIGURES);
  if (node.parent != XH_NONE && self->nodes.items[node.parent].thread != node.thread)
    database_fault(self->from, "its parent is of another thread");
  if (XH_PUSH(self->nodes, node))
    remember(self, &self->node_ids, id, (uint32_t)self->nodes.count - 1);
  else
    database_fault(self->from, "out of memory");
}

static bool turn_into_address(xh_array segments, uint64_t *offset) {
  XH_EACH (xh_segment, segment, segments) {
    if (*offset - segment->offset < segment->length) {
      *offset += segment->address - segment->offset;
      return true;
    }
  }
  return false;
}

// The file that was missing when the summary was made may be at hand now.
static void resolve_offsets(const xh_feed *feed, xh_range *range) {
  xh_array segments = feed->segments(feed, range->module);
  xh_range resolved = *range;
  resolved.flags &= ~XH_ADDRESS_FILE_OFFSET;
  if (turn_into_address(segments, &resolved.start) && turn_into_address(segments, &resolved.end))
    *range = resolved;
}

static void load_range(loader *self) {
  xh_range range = {0};
  uint32_t kind = take_kind(self, range_kinds, RANGE_KINDS);
  range.module = take_optional_reference(self, &self->modules, 0);
  for (size_t flag = 0; flag < RANGE_FLAGS; flag++)
    range.flags |= take_number(self->from) ? range_flags[flag] : 0;
  range.start = take_number(self->from);
  range.end = take_number(self->from);
  range.count = take_number(self->from);
  if (self->from->has_failed)
    return;
  if (range.flags & XH_ADDRESS_FILE_OFFSET)
    resolve_offsets(self->feed, &range);
  self->feed->add_ranges(self->feed, kind, xh_array_of(&range, 1, sizeof range));
}

bool load_results(database *from) {
  static const struct {
    const char *name;
    void (*load_row)(loader *self);
  } tables[] = {{"repairs", load_repair},     {"modules", load_module}, {"threads", load_thread},
                {"functions", load_function}, {"stats", load_stats},    {"nodes", load_node},
                {"ranges", load_range}};
  loader self = {.from = from, .feed = from->feed};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    for (database_select(from, tables[i].name); database_next_row(from);)
      tables[i].load_row(&self);
  if (!from->has_failed)
    self.feed->add_tree(self.feed, XH_VIEW(self.nodes));
  xh_map_deinit(&self.modules);
  xh_map_deinit(&self.threads);
  xh_map_deinit(&self.functions);
  xh_map_deinit(&self.node_ids);
  free(self.nodes.items);
  free(self.values.items);
  return !from->has_failed;
}
