#include <string.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/walk.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

// A node with its sort keys. Those that the order does not use are zero.
typedef struct xh_walk_entry {
  const xh_thread *thread;
  const char *name;
  uint64_t sum;
  int32_t id;
  uint32_t position;
  uint32_t index;
} entry;

static int compare_entries(const entry *left, const entry *right) {
  int order = left->thread && right->thread ? xh_compare_threads(left->thread, right->thread) : 0;
  if (order == 0)
    order = XH_COMPARE(right->sum, left->sum);
  if (order == 0 && left->name)
    order = strcmp(left->name, right->name);
  if (order == 0)
    order = XH_COMPARE(left->id, right->id);
  return order ? order : XH_COMPARE(left->position, right->position);
}

// The next entry is taken from the end.
static int compare_backwards(const void *left, const void *right) {
  return compare_entries(right, left);
}

static entry entry_of(const xh_walk *walk, uint32_t index, uint32_t position) {
  const xh_node *node = XH_AT(xh_node, walk->nodes, index);
  entry made = {.position = position, .index = index};
  bool is_only_child = position == 0 && node->next_sibling == XH_NONE;
  if (is_only_child)
    return made;
  if (node->depth == 0 && node->thread != XH_NONE)
    made.thread = xh_thread_of(walk->host, node->thread);
  if (walk->order == XH_WALK_LAST_CALLED && node->depth > 0)
    made.position = UINT32_MAX - position;
  if (walk->order == XH_WALK_BY_NAME || walk->order == XH_WALK_BY_SUM)
    made.id = xh_function_of(walk->host, node->function)->id;
  if (walk->order == XH_WALK_BY_NAME)
    made.name = xh_name_of(walk->host, node->function);
  if (walk->order == XH_WALK_BY_SUM)
    made.sum = node->sum;
  return made;
}

static bool push_siblings(xh_walk *walk, uint32_t index) {
  uint32_t count = 0;
  for (; index != XH_NONE; index = XH_AT(xh_node, walk->nodes, index)->next_sibling)
    if (!XH_PUSH(walk->pending, entry_of(walk, index, count++)))
      return false;
  if (count > 1)
    qsort(walk->pending.items + walk->pending.count - count, count, sizeof(entry),
          compare_backwards);
  return true;
}

void xh_walk_init(xh_walk *walk, const xh_host *host, xh_array nodes, uint32_t order) {
  *walk = (xh_walk){.index = XH_NONE,
                    .order = order,
                    .descend_to = nodes.count ? 0 : XH_NONE,
                    .host = host,
                    .nodes = nodes};
}

const xh_node *xh_walk_next(xh_walk *walk) {
  walk->failed = walk->failed || !push_siblings(walk, walk->descend_to);
  walk->descend_to = XH_NONE;
  if (walk->failed || walk->pending.count == 0)
    return NULL;
  walk->index = walk->pending.items[--walk->pending.count].index;
  const xh_node *node = XH_AT(xh_node, walk->nodes, walk->index);
  walk->descend_to = node->first_child;
  return node;
}

void xh_walk_skip(xh_walk *walk) { walk->descend_to = XH_NONE; }

bool xh_walk_deinit(xh_walk *walk) {
  bool was_whole = !walk->failed;
  free(walk->pending.items);
  *walk = (xh_walk){.descend_to = XH_NONE};
  return was_whole;
}

static xh_node *node_at(void *nodes, size_t node_size, uint32_t index) {
  return (xh_node *)(void *)((char *)nodes + index * node_size);
}

void xh_link_sized_node(void *nodes, size_t node_size, uint32_t index) {
  xh_node *node = node_at(nodes, node_size, index);
  xh_node *parent = node->parent == XH_NONE ? NULL : node_at(nodes, node_size, node->parent);
  node->depth = parent ? parent->depth + 1 : 0;
  node->first_child = node->next_sibling = XH_NONE;
  if (index == 0)
    return;
  uint32_t *link = parent ? &parent->first_child : &node_at(nodes, node_size, 0)->next_sibling;
  node->next_sibling = *link;
  *link = index;
}

// What the headers of 1.0 call, in which a node was shorter.
void xh_link_node_1_0(void *nodes, uint32_t index) __asm__("xh_link_node");
void xh_link_node_1_0(void *nodes, uint32_t index) {
  xh_link_sized_node(nodes, offsetof(xh_node, unwound_count), index);
}
