// The top stacks in llvm-xray's layout. It ranks only calls that called nothing, shows for each
// caller only the calls that did, and leaves open calls out.
#include "stack.h"

#include <inttypes.h>
#include <xhost/kit/names.h>

enum { NAME_COLUMN = 60, ELLIPSIS_SIZE = 3 };

typedef struct group {
  const listing *stacks;
  ranking by_sum;
  ranking by_count;
  uint32_t thread;
  uint32_t stack_count;
  XH_VECTOR(const xh_node *) path;
  xh_buffer name;
} group;

static void put_frame(group *list, const xh_node *node, uint64_t count, uint64_t sum) {
  const char *name = xh_name_of(list->stacks->host, node->function);
  xh_buffer_clear(&list->name);
  xh_put_truncated(&list->name.output, xh_put_plain, name,
                   strlen(name) > NAME_COLUMN ? NAME_COLUMN - ELLIPSIS_SIZE : NAME_COLUMN);
  xh_printf(list->stacks->out, "#%-4u %-60s %12" PRIu64 " %16" PRIu64 "\n", node->depth,
            xh_buffer_text(&list->name).bytes, count, sum);
}

static bool put_stack(group *list, const xh_node *leaf) {
  xh_array nodes = list->stacks->nodes;
  for (uint32_t index = leaf->parent; index != XH_NONE;
       index = XH_AT(xh_node, nodes, index)->parent)
    if (!XH_PUSH(list->path, XH_AT(xh_node, nodes, index)))
      return false;
  xh_printf(list->stacks->out, "%-5s %-60s %12s %16s\n", "lvl", "function", "count", "sum");
  while (list->path.count) {
    const xh_node *node = list->path.items[--list->path.count];
    put_frame(list, node, node->count - node->leaf_count - node->partial_count,
              node->sum - node->leaf_sum - node->partial_sum);
  }
  put_frame(list, leaf, leaf->leaf_count, leaf->leaf_sum);
  xh_put_char(list->stacks->out, '\n');
  return true;
}

static bool put_ranking(group *list, ranking *best, const char *figure, const char *label) {
  xh_output *out = list->stacks->out;
  ranking_settle(best);
  xh_printf(out, "Top %" PRIu64 " Stacks by leaf %s:\n\n",
            best->limit ? best->limit : list->stack_count, figure);
  bool ok = true;
  for (size_t i = 0; ok && i < best->nodes.count; i++) {
    xh_printf(out, "%s: %" PRIu64 "\n", label, best->nodes.items[i].value);
    ok = put_stack(list, XH_AT(xh_node, list->stacks->nodes, best->nodes.items[i].index));
  }
  xh_put_char(out, '\n');
  ranking_reset(best);
  return ok;
}

static bool write_group(group *list) {
  const listing *stacks = list->stacks;
  if (stacks->per_thread)
    xh_printf(stacks->out, "Thread %" PRId64 ":\n",
              xh_thread_of(stacks->host, list->thread)->thread_id);
  xh_printf(stacks->out, "\nUnique Stacks: %u\n", list->stack_count);
  bool ok = put_ranking(list, &list->by_sum, "sum", "Sum") &&
            put_ranking(list, &list->by_count, "count", "Count");
  xh_put(stacks->out, stacks->per_thread ? "\n" : "");
  list->stack_count = 0;
  return ok && !(list->name.output.flags & XH_OUTPUT_BROKEN);
}

static bool offer_leaf(group *list, const xh_node *node, uint32_t index) {
  uint32_t later_wins = UINT32_MAX - list->stack_count++;
  return ranking_offer(&list->by_sum, (ranked_node){node->leaf_sum, later_wins, index}) &&
         ranking_offer(&list->by_count, (ranked_node){node->leaf_count, later_wins, index});
}

bool write_llvm_text(const listing *stacks) {
  group list = {.stacks = stacks,
                .by_sum = {.limit = stacks->top},
                .by_count = {.limit = stacks->top},
                .thread = XH_NONE};
  xh_buffer_init(&list.name);
  xh_walk walk;
  xh_walk_init(&walk, stacks->host, stacks->nodes, XH_WALK_LAST_CALLED);
  bool ok = true;
  for (const xh_node *node; ok && (node = xh_walk_next(&walk));) {
    if (stacks->per_thread && list.thread != XH_NONE && node->thread != list.thread)
      ok = write_group(&list);
    list.thread = node->thread;
    ok = ok && (node->leaf_count == 0 || offer_leaf(&list, node, walk.index));
  }
  ok = xh_walk_deinit(&walk) && ok && write_group(&list);
  ranking_reset(&list.by_sum);
  ranking_reset(&list.by_count);
  free(list.path.items);
  xh_buffer_deinit(&list.name);
  return ok;
}
