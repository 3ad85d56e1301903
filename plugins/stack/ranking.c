// Picks the best few of a tree's nodes without sorting them all.
#include "stack.h"

static int compare_nodes(const void *left_item, const void *right_item) {
  const ranked_node *left = left_item, *right = right_item;
  int order = XH_COMPARE(right->value, left->value);
  return order ? order : XH_COMPARE(left->tie_breaker, right->tie_breaker);
}

void ranking_settle(ranking *list) {
  XH_SORT(list->nodes, compare_nodes);
  if (list->limit && list->nodes.count >= list->limit) {
    list->nodes.count = (size_t)list->limit;
    list->least = list->nodes.items[list->nodes.count - 1].value;
  }
}

bool ranking_offer(ranking *list, ranked_node node) {
  if (node.value < list->least)
    return true;
  if (list->limit && list->nodes.count / 2 >= list->limit)
    ranking_settle(list);
  return XH_PUSH(list->nodes, node);
}

void ranking_reset(ranking *list) {
  free(list->nodes.items);
  *list = (ranking){.limit = list->limit};
}
