/* Version 1 did not store the self time and the outermost time of partial calls. Both follow from
 * its trees, which have all calls: a row's nodes have more self time than the row by just that of
 * its partial calls. In recursion stats, which have only some of the calls, that is a bound. */
#include "loader.h"

#include <xhost/kit/walk.h>

struct partial_row {
  uint32_t which;
  xh_stats stats;
};

// Of the nodes that belong to one row.
typedef struct totals {
  uint64_t self;
  uint64_t partial_outermost;
} totals;

typedef struct row_index {
  xh_map numbers;
  XH_VECTOR(totals) rows;
} row_index;

void note_partial_row(loader *self, uint32_t which, const xh_stats *stats) {
  if (!XH_PUSH(self->partial_rows, (struct partial_row){which, *stats}))
    database_fault(self->from, "out of memory");
}

static uint64_t key_of(uint32_t which, uint32_t function, uint32_t caller, uint32_t thread) {
  return xh_pair_key(which == XH_WANT_EDGE_STATS     ? caller
                     : which == XH_WANT_THREAD_STATS ? thread
                                                     : 0,
                     function);
}

static void add_node(row_index *index, uint32_t which, const xh_node *nodes, const xh_node *node,
                     bool is_nested) {
  uint32_t caller = node->parent == XH_NONE ? 0 : nodes[node->parent].function;
  uint32_t row = xh_map_find(&index->numbers, key_of(which, node->function, caller, node->thread));
  if (row >= index->rows.count)
    return;
  xh_add_to(&index->rows.items[row].self, node->self);
  xh_add_to(&index->rows.items[row].partial_outermost, is_nested ? 0 : node->partial_sum);
}

static bool add_nodes(row_index *index, uint32_t which, const xh_node *nodes, size_t count) {
  XH_VECTOR(uint32_t) times_on_path = {0}; // by function
  bool has_room = true;
  for (uint32_t at = count ? 0 : XH_NONE; at != XH_NONE;) {
    const xh_node *node = &nodes[at];
    if (!(has_room = XH_EXTEND(times_on_path, (size_t)node->function + 1)))
      break;
    add_node(index, which, nodes, node, times_on_path.items[node->function]++ > 0);
    for (at = node->first_child; at == XH_NONE && node;
         node = node->parent == XH_NONE ? NULL : &nodes[node->parent]) {
      times_on_path.items[node->function]--;
      at = node->next_sibling;
    }
  }
  free(times_on_path.items);
  return has_room;
}

static void add_missing_figures(const xh_feed *feed, const struct partial_row *row, totals all) {
  const xh_stats *old = &row->stats;
  xh_stats missing = {.function = old->function,
                      .caller = old->caller,
                      .thread = old->thread,
                      .partial_self =
                          xh_least(all.self - xh_least(old->self, all.self), old->partial_sum),
                      .partial_outermost = xh_least(all.partial_outermost, old->partial_sum)};
  feed->add_stats(feed, row->which, xh_array_of(&missing, 1, sizeof missing));
}

static uint32_t number_of(row_index *index, const struct partial_row *row) {
  const xh_stats *stats = &row->stats;
  uint32_t number = xh_map_number(
      &index->numbers, key_of(row->which, stats->function, stats->caller, stats->thread));
  return number != XH_NONE && XH_EXTEND(index->rows, (size_t)number + 1) ? number : XH_NONE;
}

static bool complete_grouping(loader *self, uint32_t which) {
  const struct partial_row *rows = self->partial_rows.items;
  row_index index = {0};
  bool has_room = true;
  for (size_t i = 0; has_room && i < self->partial_rows.count; i++)
    has_room = rows[i].which != which || number_of(&index, &rows[i]) != XH_NONE;
  has_room = has_room &&
             (!index.rows.count || add_nodes(&index, which, self->nodes.items, self->nodes.count));
  for (size_t i = 0; has_room && index.rows.count && i < self->partial_rows.count; i++)
    if (rows[i].which == which)
      add_missing_figures(self->feed, &rows[i], index.rows.items[number_of(&index, &rows[i])]);
  xh_map_deinit(&index.numbers);
  free(index.rows.items);
  return has_room;
}

void complete_partial_rows(loader *self) {
  if (self->partial_rows.count == 0 || self->from->has_failed)
    return;
  for (uint32_t i = 0; i < self->nodes.count; i++)
    xh_link_node(self->nodes.items, i);
  for (size_t i = 0; i < XH_SUMMARY_GROUPINGS; i++)
    if (!complete_grouping(self, xh_summary_groupings[i].value))
      database_fault(self->from, "out of memory");
}
