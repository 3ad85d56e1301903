// The top stacks for people: each like a backtrace, innermost frame first.
#include "stack.h"

#include <xhost/kit/table.h>

typedef struct group {
  const listing *stacks;
  ranking best;
  uint32_t thread;
  uint32_t stack_count;
  uint64_t whole;
} group;

static bool is_sampled(const listing *stacks) {
  return xh_trace_of(stacks->host)->contents & XH_INPUT_SAMPLED;
}

static xh_label thread_label(const listing *stacks, uint32_t thread) {
  return xh_thread_label(xh_thread_of(stacks->host, thread), stacks->shows_process);
}

static uint64_t value_of(const xh_node *node, uint32_t sort) {
  return sort == SORT_SELF ? node->self : sort == SORT_SUM ? node->sum : node->count;
}

static void add_figures(xh_table *table, const listing *stacks, const xh_node *node) {
  xh_table_cell(table, xh_amount_label(stacks->host, node->self).text);
  xh_table_cell(table, xh_amount_label(stacks->host, node->sum).text);
  if (!is_sampled(stacks))
    xh_table_cell(table, xh_count_label(node->count).text);
}

static void add_empty_cells(xh_table *table, const listing *stacks) {
  for (int left = is_sampled(stacks) ? 3 : 4; left; left--)
    xh_table_cell(table, "");
}

static void add_stack(xh_table *table, const group *list, const xh_node *node) {
  const listing *stacks = list->stacks;
  uint64_t share = stacks->sort == SORT_SUM ? node->sum : node->self;
  for (uint64_t shown = 0;; shown++) {
    xh_table_cell(table, shown ? "" : xh_share_label((double)share, (double)list->whole).text);
    add_figures(table, stacks, node);
    xh_table_cellf(table, "%s%s%s", shown ? "  " : "", xh_name_of(stacks->host, node->function),
                   node->partial_count ? " (open)" : "");
    if (node->parent == XH_NONE || shown + 1 == stacks->frames)
      break;
    node = XH_AT(xh_node, stacks->nodes, node->parent);
  }
  if (node->parent != XH_NONE) {
    add_empty_cells(table, stacks);
    xh_table_cellf(table, "  and %s more", xh_count_label(node->depth).text);
  }
  if (node->thread != XH_NONE && !stacks->per_thread) {
    add_empty_cells(table, stacks);
    xh_table_cellf(table, "  in thread %s", thread_label(stacks, node->thread).text);
  }
}

static bool write_group(group *list) {
  const listing *stacks = list->stacks;
  ranking_settle(&list->best);
  if (stacks->per_thread)
    xh_printf(stacks->out, "Thread %s: ", thread_label(stacks, list->thread).text);
  xh_printf(stacks->out, "%s of %s stacks, %s%s in all\n\n",
            xh_count_label(list->best.nodes.count).text, xh_count_label(list->stack_count).text,
            xh_amount_label(stacks->host, list->whole).text, is_sampled(stacks) ? " samples" : "");
  xh_table *table =
      xh_table_create(is_sampled(stacks) ? "share|self|total|<function and callers"
                                         : "share|self|total|calls|<function and callers");
  for (size_t i = 0; i < list->best.nodes.count; i++)
    add_stack(table, list, XH_AT(xh_node, stacks->nodes, list->best.nodes.items[i].index));
  bool is_written = xh_table_finish(table, stacks->out);
  ranking_reset(&list->best);
  list->stack_count = 0;
  list->whole = 0;
  return is_written;
}

bool write_text(const listing *stacks) {
  group list = {.stacks = stacks, .best = {.limit = stacks->top}};
  xh_walk walk;
  xh_walk_init(&walk, stacks->host, stacks->nodes, XH_WALK_BY_SUM);
  bool ok = true;
  for (const xh_node *node; ok && (node = xh_walk_next(&walk));) {
    if (stacks->per_thread && list.stack_count && node->thread != list.thread) {
      ok = write_group(&list);
      xh_put_char(stacks->out, '\n');
    }
    list.thread = node->thread;
    list.whole = xh_add_saturating(list.whole, node->self);
    ranked_node entry = {value_of(node, stacks->sort), list.stack_count++, walk.index};
    ok = ok && ranking_offer(&list.best, entry);
  }
  ok = xh_walk_deinit(&walk) && ok && write_group(&list);
  ranking_reset(&list.best);
  return ok;
}
