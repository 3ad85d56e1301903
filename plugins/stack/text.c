// The top stacks for people: each like a backtrace, innermost frame first.
#include "stack.h"

#include <xhost/views/columns.h>

typedef struct group {
  const listing *stacks;
  ranking best;
  uint32_t thread;
  uint32_t stack_count;
  uint64_t whole;
  uint64_t samples;
  bool has_counts; // unless the metric is that count
  bool has_modules;
} group;

static bool is_sampled(const listing *stacks) {
  return xh_trace_of(stacks->host)->contents & XH_INPUT_SAMPLED;
}

static const char *thread_title(xh_buffer *text, const listing *stacks, uint32_t thread) {
  xh_put_named_thread(xh_buffer_init(text), xh_thread_of(stacks->host, thread),
                      stacks->shows_process);
  return xh_buffer_text(text).bytes;
}

static uint64_t value_of(const xh_node *node, uint32_t sort) {
  return sort == SORT_SELF ? node->self : sort == SORT_SUM ? node->sum : node->count;
}

static void add_figures(xh_table *table, const group *list, const xh_node *node) {
  const xh_host *host = list->stacks->host;
  xh_table_cell(table, xh_weight_label(host, node->self).text);
  xh_table_cell(table, xh_weight_label(host, node->sum).text);
  if (list->has_counts)
    xh_table_cell(table, xh_count_label(node->count).text);
  if (list->has_modules)
    xh_table_module(table, list->stacks->out, host, node->function);
}

static void add_empty_cells(xh_table *table, const group *list) {
  for (int left = 3 + list->has_counts + list->has_modules; left; left--)
    xh_table_cell(table, "");
}

static void add_stack(xh_table *table, const group *list, const xh_node *node) {
  const listing *stacks = list->stacks;
  uint64_t share = stacks->sort == SORT_SUM ? node->sum : node->self;
  for (uint64_t shown = 0;; shown++) {
    xh_table_cell(table, shown ? "" : xh_share_label((double)share, (double)list->whole).text);
    add_figures(table, list, node);
    xh_table_cellf(table, "%s%s%s%s", shown ? "  " : "", xh_name_of(stacks->host, node->function),
                   node->partial_count ? " (open)" : "", node->unwound_count ? " (unwound)" : "");
    if (node->parent == XH_NONE || shown + 1 == stacks->frames)
      break;
    node = XH_AT(xh_node, stacks->nodes, node->parent);
  }
  if (node->parent != XH_NONE) {
    add_empty_cells(table, list);
    xh_table_cellf(table, "  and %s more", xh_count_label(node->depth).text);
  }
  if (node->thread != XH_NONE && !stacks->per_thread) {
    add_empty_cells(table, list);
    xh_buffer title;
    xh_table_cellf(table, "  in thread %s", thread_title(&title, stacks, node->thread));
    xh_buffer_deinit(&title);
  }
}

static void put_heading(const group *list) {
  const listing *stacks = list->stacks;
  xh_output *out = stacks->out;
  if (stacks->per_thread) {
    xh_buffer title;
    xh_put(out, "Thread ");
    xh_put_plain(out, thread_title(&title, stacks, list->thread));
    xh_put(out, ": ");
    xh_buffer_deinit(&title);
  }
  const xh_metric *metric = xh_metric_of(stacks->host);
  xh_printf(out, "%s of %s stacks, %s", xh_count_label(list->best.nodes.count).text,
            xh_count_label(list->stack_count).text,
            xh_weight_label(stacks->host, list->whole).text);
  if (is_sampled(stacks)) {
    xh_put(out, strcmp(metric->unit, XH_UNIT_COUNT) == 0 ? " " : " of ");
    xh_put_plain(out, metric->name);
  }
  if (is_sampled(stacks) && list->has_counts)
    xh_printf(out, " and %s samples", xh_count_label(list->samples).text);
  xh_put(out, " in all\n\n");
}

static bool write_group(group *list) {
  const listing *stacks = list->stacks;
  ranking_settle(&list->best);
  put_heading(list);
  xh_table *table = xh_table_create("share|self|total");
  if (list->has_counts)
    xh_table_add_columns(table, is_sampled(stacks) ? "samples" : "calls");
  if (list->has_modules)
    xh_table_add_columns(table, "<module");
  xh_table_add_column(table, true, "%s and callers", xh_frame_heading(stacks->host).text);
  for (size_t i = 0; i < list->best.nodes.count; i++)
    add_stack(table, list, XH_AT(xh_node, stacks->nodes, list->best.nodes.items[i].index));
  bool is_written = xh_table_finish(table, stacks->out);
  ranking_reset(&list->best);
  list->stack_count = 0;
  list->whole = list->samples = 0;
  return is_written;
}

bool write_text(const listing *stacks) {
  group list = {.stacks = stacks,
                .best = {.limit = stacks->top},
                .has_counts = !(xh_metric_of(stacks->host)->flags & XH_METRIC_SAMPLES),
                .has_modules = xh_shows_modules(stacks->host)};
  xh_walk walk;
  xh_walk_init(&walk, stacks->host, stacks->nodes, XH_WALK_BY_SUM);
  bool ok = true;
  for (const xh_node *node; ok && (node = xh_walk_next(&walk));) {
    if (stacks->per_thread && list.stack_count && node->thread != list.thread) {
      ok = write_group(&list);
      xh_put_char(stacks->out, '\n');
    }
    list.thread = node->thread;
    xh_add_to(&list.whole, node->self);
    xh_add_to(&list.samples, node->leaf_count);
    ranked_node entry = {value_of(node, stacks->sort), list.stack_count++, walk.index};
    ok = ok && ranking_offer(&list.best, entry);
  }
  ok = xh_walk_deinit(&walk) && ok && write_group(&list);
  ranking_reset(&list.best);
  return ok;
}
