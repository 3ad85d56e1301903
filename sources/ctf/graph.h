/* The libbabeltrace2 graph that merges the streams of all traces in order of time. Every function
 * reports its own failure. */
#ifndef CTF_GRAPH_H
#define CTF_GRAPH_H

#include "salvage.h"

#include <babeltrace2/babeltrace.h>

/* A zeroed graph with its first four fields set is ready. */
typedef struct message_graph {
  const xh_feed *feed;
  uint64_t protocol; // the version of libbabeltrace2's message protocol
  bool (*take)(void *context, const bt_message *message);
  void *context;
  const bt_plugin *readers;
  const bt_plugin *utilities;
  bt_graph *graph;
  const bt_component_filter *muxer;
  uint64_t stream_count;
  salvage salvaged;
} message_graph;

/* Leaves out the traces that have no function events, such as the kernel's. */
bool graph_open(message_graph *messages, const path_list *traces);
/* Passes a few messages to `take`. XH_OK, XH_DONE or XH_FAILED. */
int32_t graph_advance(message_graph *messages);
void graph_deinit(message_graph *messages);

#endif
