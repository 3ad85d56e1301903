// The tree for people.
#include "tree.h"
#include <inttypes.h>
#include <math.h>
#include <xhost/views/columns.h>
#include <xhost/views/indent.h>

enum { FIGURE_WIDTH = 9 }; // about, with its gap

static bool counts_samples(const view *tree) {
  return xh_metric_of(tree->host)->flags & XH_METRIC_SAMPLES;
}

// Of all columns but the frame's.
static const char *headings_of(const view *tree) {
  if (is_sampled(tree) && counts_samples(tree))
    return "samples|share|self";
  if (is_sampled(tree))
    return "total|share|self|samples";
  if (tree->has_details)
    return "calls|total|share|min|mean|max|deviation|self|min|mean|max|deviation";
  return "calls|total|share|self|mean";
}

static size_t figure_count(const view *tree) {
  size_t count = 1 + tree->has_modules;
  for (const char *at = headings_of(tree); *at; at++)
    count += *at == '|';
  return count;
}

static void add_time(xh_table *table, const view *tree, double ticks) {
  xh_table_cell(table, isnan(ticks) ? "-" : xh_time_label(ticks, tree->trace->frequency).text);
}

static void add_spread(xh_table *table, const view *tree, uint64_t count, uint64_t sum,
                       uint64_t min, uint64_t max, xh_wide squares) {
  add_time(table, tree, (double)min);
  add_time(table, tree, (double)sum / (double)count);
  add_time(table, tree, (double)max);
  add_time(table, tree, xh_deviation(count, sum, squares));
}

static void add_figures(xh_table *table, const view *tree, const row *entry) {
  const xh_node *node = entry->node;
  if (!is_sampled(tree))
    xh_table_cell(table, xh_count_label(node->count).text);
  xh_table_cell(table, xh_weight_label(tree->host, node->sum).text);
  xh_table_cell(table, xh_share_label((double)node->sum, (double)entry->whole).text);
  if (tree->has_details)
    add_spread(table, tree, node->count, node->sum, node->min, node->max, node->squares);
  xh_table_cell(table, xh_weight_label(tree->host, node->self).text);
  if (tree->has_details)
    add_spread(table, tree, node->count, node->self, node->self_min, node->self_max,
               node->self_squares);
  else if (!is_sampled(tree))
    add_time(table, tree, node->count ? (double)node->sum / (double)node->count : NAN);
  else if (!counts_samples(tree))
    xh_table_cell(table, xh_count_label(node->count).text);
  if (tree->has_modules)
    xh_table_module(table, tree->out, tree->host, node->function);
}

static void add_name(xh_table *table, const view *tree, const xh_node *node) {
  xh_buffer cell;
  xh_output *out = xh_buffer_init(&cell);
  xh_put(out, node->thread == XH_NONE ? "" : "    ");
  xh_put_indent(out, node->depth, xh_indent_levels(tree->out, figure_count(tree) * FIGURE_WIDTH));
  xh_put(out, xh_name_of(tree->host, node->function));
  if (node->partial_count)
    xh_printf(out, "  [%s partial]", xh_count_label(node->partial_count).text);
  if (node->unwound_count)
    xh_printf(out, "  [%s unwound]", xh_count_label(node->unwound_count).text);
  xh_table_cell(table, xh_buffer_text(&cell).bytes);
  xh_buffer_deinit(&cell);
}

// A row that only names a process or a thread.
static void add_owner(xh_table *table, const view *tree, const char *kind, int64_t id,
                      const char *name) {
  for (size_t i = 0; i < figure_count(tree); i++)
    xh_table_cell(table, "");
  if (name)
    xh_table_cellf(table, "%s %" PRId64 " (%s)", kind, id, name);
  else
    xh_table_cellf(table, "%s %" PRId64, kind, id);
}

static void put_hidden(const view *tree) {
  xh_put(tree->out, tree->small_count || tree->has_deeper_paths ? "\n" : "");
  if (tree->small_count)
    xh_printf(tree->out, "%s more path%s below --min-share %g.\n",
              xh_count_label(tree->small_count).text, tree->small_count == 1 ? " is" : "s are",
              tree->least_percent);
  if (tree->has_deeper_paths)
    xh_printf(tree->out, "More paths are past --depth %" PRIu64 ".\n", tree->levels);
}

bool write_text(const view *tree) {
  if (is_sampled(tree)) {
    xh_put_metric_line(tree->out, tree->host, xh_metric_of(tree->host), tree->weight,
                       tree->samples);
    xh_put_char(tree->out, '\n');
  }
  xh_table *table = xh_table_create(headings_of(tree));
  if (tree->has_modules)
    xh_table_add_columns(table, "<module");
  xh_table_add_column(table, true, "%s", xh_frame_heading(tree->host).text);
  const xh_thread *previous = NULL;
  for (size_t i = 0; i < tree->rows.count; i++) {
    const xh_thread *thread = thread_begun_at(tree, i);
    if (thread) {
      if (!previous || previous->process_id != thread->process_id)
        add_owner(table, tree, "process", thread->process_id, thread->process_name);
      add_owner(table, tree, "  thread", thread->thread_id, thread->name);
      previous = thread;
    }
    add_figures(table, tree, &tree->rows.items[i]);
    add_name(table, tree, tree->rows.items[i].node);
  }
  bool is_written = xh_table_finish(table, tree->out);
  put_hidden(tree);
  return is_written;
}
