/* Samples that name a node of a tree of frames, as in V8's profiles and Chrome's "stackFrames".
 * Nodes and samples may come in any order: the samples wait in a temporary file until all are
 * added. A zeroed set with its `threads` set is empty. A function that fails has reported why. */
#ifndef XHOST_FORMATS_NODE_SAMPLES_H
#define XHOST_FORMATS_NODE_SAMPLES_H

#include <xhost/formats/threads.h>
#include <xhost/kit/stash.h>

XH_BEGIN_KIT

/* A function. One whose name is empty, or is that of another too, gets its place added to it. */
typedef struct xh_node_function {
  xh_text name;
  xh_text file;
  uint32_t line; /* from 1, or 0 */
  uint32_t column;
} xh_node_function;

typedef struct xh_node_sample {
  uint64_t time;
  uint64_t weight;
  uint64_t place;
  uint32_t node;
  uint32_t thread; /* its number in the xh_thread_table */
  uint32_t metric;
  uint32_t cpu; /* or XH_NONE */
} xh_node_sample;

typedef struct xh_sampled_node {
  uint32_t parent;   /* XH_NONE for a root */
  uint32_t function; /* its number in `functions`; XH_NONE if it is no frame */
  bool is_defined;
} xh_sampled_node;

typedef struct xh_node_samples {
  xh_thread_table *threads;
  XH_VECTOR(xh_sampled_node) nodes;
  /* The rest is private. */
  xh_map nodes_by_id;
  xh_strings texts;
  XH_VECTOR(uint32_t) name_uses; /* by text: how many functions have it for a name */
  xh_strings functions;
  XH_VECTOR(xh_frame) function_frames;
  xh_strings symbols;
  XH_VECTOR(uint32_t) symbol_uses;
  XH_VECTOR(xh_frame) stack;
  xh_stash samples;
  uint64_t passed;   /* bytes of those */
  uint64_t unwanted; /* samples of metrics that the run does not show */
} xh_node_samples;

/* The index in `nodes`, old or new, of the node with this id in this tree. XH_NONE on failure. */
uint32_t xh_node_of(xh_node_samples *set, uint32_t tree, uint64_t id);
/* A `function` of NULL makes a node that is no frame. */
bool xh_define_node(xh_node_samples *set, uint32_t node, const xh_node_function *function);
bool xh_add_node_sample(xh_node_samples *set, const xh_node_sample *sample);
/* From `read`: passes on about one batch. XH_OK, XH_DONE or XH_FAILED. */
int32_t xh_pass_on_node_samples(xh_node_samples *set);
void xh_node_samples_deinit(xh_node_samples *set);

XH_END_KIT
#endif
