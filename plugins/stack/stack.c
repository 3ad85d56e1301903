// The stack plugin: its options, and the choice of a tree and a writer.
#include "stack.h"

#include <xhost/formats/folded.h>
#include <xhost/views/levels.h>

enum { FORMAT_TEXT, FORMAT_FOLDED, FORMAT_LLVM_TEXT, FORMAT_LLVM_FLAME };

typedef struct state {
  uint32_t format;
  uint32_t sort;
  uint32_t per_thread;
  uint32_t separate_threads;
  uint32_t counts;
  uint64_t top;
  uint64_t frames;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f',
     .values = "text|folded|llvm-text|llvm-flame", .initial = "text", .help = "what to write"},
    {XH_OPTION("sort", XH_CHOICE, state, sort), .letter = 's', .values = "self|sum|count",
     .initial = "self", .help = "what makes a stack rank high"},
    {XH_OPTION("top", XH_INTEGER, state, top), .letter = 'p', .values = "N", .initial = "10",
     .help = "how many stacks to list; 0 lists all"},
    {XH_OPTION("frames", XH_INTEGER, state, frames), .values = "N", .initial = "12",
     .help = "show the innermost N frames of each; 0 shows all"},
    {XH_OPTION("per-thread", XH_FLAG, state, per_thread), .help = "a list for each thread"},
    {XH_OPTION("separate-threads", XH_FLAG, state, separate_threads),
     .help = "one list, in which equal stacks of different threads stay apart"},
    {XH_OPTION("counts", XH_FLAG, state, counts),
     .help = "fold the number of calls or samples in place of self time or weight"},
};

static uint32_t wanted_tree(const state *self) {
  return self->per_thread || self->separate_threads ? XH_WANT_THREAD_TREES : XH_WANT_TREE;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  const state *self = opaque;
  if (self->counts && self->format != FORMAT_FOLDED && self->format != FORMAT_LLVM_FLAME)
    return xh_bad_usage(host, "--counts is for -f folded; --sort count ranks the list by calls");
  subscription->wants = wanted_tree(self);
  // Only single calls tell a leaf from a call that had callees.
  if (self->format == FORMAT_LLVM_TEXT)
    subscription->needs |= XH_INPUT_DURATIONS;
  return XH_OK;
}

static bool write_folded(const listing *stacks, uint32_t order, uint32_t flags) {
  xh_array nodes = stacks->nodes;
  xh_node_list shallow = {0};
  bool ok = xh_keep_levels(&nodes, xh_levels_to_spell(stacks->host, nodes), &shallow) &&
            xh_put_folded(stacks->out, stacks->host, nodes, order, flags);
  free(shallow.items);
  return ok;
}

static bool write_stacks(const state *self, const listing *stacks) {
  uint32_t figure = self->counts ? XH_FOLDED_COUNTS : 0;
  switch (self->format) {
  case FORMAT_FOLDED:
    return write_folded(stacks, XH_WALK_BY_NAME, figure);
  case FORMAT_LLVM_FLAME:
    return write_folded(stacks, XH_WALK_LAST_CALLED, figure | XH_FOLDED_ZEROS);
  case FORMAT_LLVM_TEXT:
    return write_llvm_text(stacks);
  default:
    return write_text(stacks);
  }
}

static xh_array nodes_to_list(const state *self, const xh_host *host) {
  if (self->format == FORMAT_TEXT)
    return xh_weighed_tree(host, wanted_tree(self));
  return self->counts ? xh_results(host)->tree(host, wanted_tree(self))
                      : xh_folded_tree(host, wanted_tree(self));
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  listing stacks = {.host = host,
                    .out = xh_primary_output(host),
                    .nodes = nodes_to_list(self, host),
                    .per_thread = self->per_thread,
                    .shows_process = xh_thread_ids_repeat(host),
                    .top = self->top,
                    .frames = self->frames,
                    .sort = self->sort};
  if (stacks.nodes.count == 0)
    return xh_fail(host, "there are no calls to make a stack of");
  return write_stacks(self, &stacks) ? XH_OK : xh_out_of_memory(host);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("stack", state, "the most expensive call stacks, or all of them folded"),
    .topic = XH_TOPIC_COST,
    .description = "Folded stacks carry self time, as flame graph tools expect.",
    .extensions = "txt|folded|txt|folded",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
