// The stats, trees and ranges of a summary. Only those that the run uses are read.
#include "loader.h"

static void take_figures(loader *self, void *row, const size_t *offsets, size_t count) {
  for (size_t i = 0; i < count; i++)
    *(uint64_t *)((char *)row + offsets[i]) = take_number(self->from);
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

// The rest of a row, behind its grouping.
static void load_stats(loader *self, uint32_t which) {
  xh_stats stats = {0};
  bool is_old = self->from->version == 1;
  stats.function = take_reference(self, &self->functions);
  stats.caller = take_optional_reference(self, &self->functions, 0);
  stats.thread = which == XH_WANT_THREAD_STATS
                     ? take_reference(self, &self->threads)
                     : take_optional_reference(self, &self->threads, XH_NONE);
  size_t size;
  const uint8_t *bytes = take_blob(self->from, &size);
  if (!XH_RESERVE(self->values, size))
    database_fault(self->from, "out of memory");
  else if (!xh_decode_summary_values(bytes, size, &self->values))
    database_fault(self->from, "value_counts cannot be decoded");
  stats.values = XH_VIEW(self->values);
  take_figures(self, &stats, xh_summary_stats_figures,
               is_old ? XH_SUMMARY_STATS_FIGURES_1 : XH_SUMMARY_STATS_FIGURES);
  if (!values_agree(&stats))
    database_fault(self->from, "its count or sum is not that of value_counts");
  if (self->from->has_failed)
    return;
  self->feed->add_stats(self->feed, which, xh_array_of(&stats, 1, sizeof stats));
  if (is_old && stats.partial_count)
    note_partial_row(self, which, &stats);
}

static uint32_t take_grouping(loader *self) {
  return take_kind(self, xh_summary_groupings, XH_SUMMARY_GROUPINGS);
}

static void load_stats_if_wanted(loader *self) {
  uint32_t which = take_grouping(self);
  if (which & self->feed->wanted_results)
    load_stats(self, which);
}

typedef struct stretch {
  uint32_t which;
  uint64_t first_id;
  uint64_t count;
} stretch;

static void load_stretch(loader *self, stretch rows) {
  database_select_from(self->from, "stats", rows.first_id);
  for (uint64_t left = rows.count; left && !self->from->has_failed; left--)
    if (database_next_row(self->from) && take_grouping(self) == rows.which)
      load_stats(self, rows.which);
    else
      database_fault(self->from, "its grouping has fewer rows than `groupings` says");
}

static void load_wanted_stats(loader *self) {
  database *from = self->from;
  uint32_t missing = 0;
  for (size_t i = 0; i < XH_SUMMARY_GROUPINGS; i++)
    missing |= self->feed->wanted_results & xh_summary_groupings[i].value;
  if (missing && from->version == 1)
    load_table(self, "stats", load_stats_if_wanted);
  if (!missing || from->version == 1)
    return;
  stretch wanted[XH_SUMMARY_GROUPINGS];
  size_t count = 0;
  for (database_select(from, "groupings"); missing && database_next_row(from);) {
    stretch rows = {.which = take_grouping(self)};
    rows.first_id = take_number(from);
    rows.count = take_number(from);
    if (rows.which & missing)
      wanted[count++] = rows;
    missing &= ~rows.which;
  }
  if (missing)
    database_fault(from, "a grouping is missing");
  for (size_t i = 0; i < count; i++)
    load_stretch(self, wanted[i]);
}

// The columns with which both kinds of nodes begin. The rest of the node is for the caller to fill.
static xh_node *take_node(loader *self) {
  xh_node node = {0};
  uint64_t id = take_number(self->from);
  node.parent = take_optional_reference(self, &self->node_ids, XH_NONE);
  node.function = take_reference(self, &self->functions);
  node.thread = take_reference(self, &self->threads);
  if (node.parent != XH_NONE && self->nodes.items[node.parent].thread != node.thread)
    database_fault(self->from, "its parent is of another thread");
  if (!XH_PUSH(self->nodes, node))
    database_fault(self->from, "out of memory");
  if (self->from->has_failed)
    return NULL;
  remember(self, &self->node_ids, id, (uint32_t)self->nodes.count - 1);
  return &self->nodes.items[self->nodes.count - 1];
}

static void load_node(loader *self) {
  xh_node *node = take_node(self);
  if (!node)
    return;
  node->squares = take_wide(self->from);
  node->self_squares = take_wide(self->from);
  take_figures(self, node, xh_summary_node_figures,
               self->from->version == 1 ? XH_SUMMARY_NODE_FIGURES_1 : XH_SUMMARY_NODE_FIGURES);
}

// Hands on the nodes of the metric before.
static void begin_metric(loader *self, uint32_t metric) {
  if (self->weighed_metric != XH_NONE && !self->from->has_failed)
    self->feed->add_weighed_tree(self->feed, self->weighed_metric, XH_VIEW(self->nodes));
  self->weighed_metric = metric;
  self->nodes.count = 0;
  xh_map_deinit(&self->node_ids);
}

static void load_weighed_node(loader *self) {
  uint32_t metric = take_reference(self, &self->metrics);
  if (self->from->has_failed || !self->feed->wants_metric(self->feed, metric))
    return;
  if (metric != self->weighed_metric)
    begin_metric(self, metric);
  xh_node *node = take_node(self);
  if (!node)
    return;
  node->leaf_count = take_number(self->from);
  node->self = take_number(self->from);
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
  uint32_t kind = take_kind(self, xh_summary_range_kinds, XH_SUMMARY_RANGE_KINDS);
  range.module = take_optional_reference(self, &self->modules, 0);
  range.flags = take_flags(self->from, xh_summary_range_flags, XH_SUMMARY_RANGE_FLAGS);
  range.start = take_number(self->from);
  range.end = take_number(self->from);
  range.count = take_number(self->from);
  if (self->from->has_failed)
    return;
  if (range.flags & XH_ADDRESS_FILE_OFFSET)
    resolve_offsets(self->feed, &range);
  self->feed->add_ranges(self->feed, kind, xh_array_of(&range, 1, sizeof range));
}

static void load_all_ranges(loader *self) {
  const xh_feed *feed = self->feed;
  load_table(self, "ranges", load_range);
  if (self->counted_metric != XH_NONE && !feed->wants_metric(feed, self->counted_metric))
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "its addresses are those of its default metric, not of the chosen one; for "
                   "those, make the summary with --event");
}

void load_figures(loader *self) {
  const xh_feed *feed = self->feed;
  bool wants_tree = feed->wanted_results & XH_WANT_THREAD_TREES;
  // Once a metric leads, the numbers of samples come with its weights.
  bool wants_nodes = wants_tree && (self->metrics.count == 0 || feed->wants_metric(feed, XH_NONE));
  load_wanted_stats(self);
  if (wants_nodes || self->partial_rows.count)
    load_table(self, "nodes", load_node);
  complete_partial_rows(self);
  if (wants_nodes && !self->from->has_failed)
    feed->add_tree(feed, XH_VIEW(self->nodes));
  if (wants_tree && self->metrics.count) {
    self->weighed_metric = XH_NONE;
    load_table(self, "weighed_nodes", load_weighed_node);
    begin_metric(self, XH_NONE);
  }
  if (feed->wanted_results & XH_WANT_RANGES)
    load_all_ranges(self);
}
