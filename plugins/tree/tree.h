#ifndef TREE_H
#define TREE_H

#include <xhost/kit/wanted.h>
#include <xhost/xhost.h>

// A node that is shown. Rows come parents first, and thread by thread.
typedef struct row {
  const xh_node *node;
  uint64_t whole;  // the sum of its thread's roots
  uint32_t parent; // the index of a row, or XH_NONE
} row;

typedef struct view {
  const xh_host *host;
  const xh_trace *trace;
  xh_output *out;
  uint64_t levels;
  double least_percent;
  bool is_inverted;
  bool has_details;
  bool has_modules;
  uint64_t weight; // of the whole input
  uint64_t samples;
  size_t small_count; // of the nodes within `levels` that are below the least share
  bool has_deeper_paths;
  XH_VECTOR(row) rows;
} view;

typedef XH_VECTOR(xh_node) node_list;

// Turns the tree upside down: the wanted functions become the roots, with their callers below.
// Every node has the figures of those calls of its root that came by that chain of callers.
bool invert(const view *tree, xh_array nodes, xh_wanted *wanted, node_list *inverted);

// All are false when memory runs out.
bool choose_rows(view *tree, xh_array nodes);
bool write_text(const view *tree);
bool write_json(const view *tree);
bool write_csv(const view *tree);

static inline bool is_sampled(const view *tree) { return tree->trace->contents & XH_INPUT_SAMPLED; }

static inline bool has_durations(const view *tree) {
  return tree->trace->contents & XH_INPUT_DURATIONS;
}

// The row's thread if the row before has another, else NULL.
static inline const xh_thread *thread_begun_at(const view *tree, size_t index) {
  uint32_t thread = tree->rows.items[index].node->thread;
  bool continues = index && tree->rows.items[index - 1].node->thread == thread;
  return continues || thread == XH_NONE ? NULL : xh_thread_of(tree->host, thread);
}

#endif
