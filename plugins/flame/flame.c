// The flame plugin: its options, and the tree that it hands to a writer.
#include "flame.h"

#include <xhost/formats/folded.h>
#include <xhost/views/levels.h>
#include <xhost/views/titles.h>

enum { FORMAT_SVG, FORMAT_FOLDED, FORMAT_SPEEDSCOPE, FORMAT_PPROF };

typedef struct state {
  uint32_t format;
  uint32_t per_thread;
  uint64_t depth;
  const char *title;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f',
     .values = "svg|folded|speedscope|pprof", .initial = "svg", .help = "what to write"},
    {XH_OPTION("per-thread", XH_FLAG, state, per_thread), .help = "keep the threads apart"},
    {XH_OPTION("depth", XH_INTEGER, state, depth), .values = "N",
     .help = "keep N levels of calls, and count deeper ones as self time of the last"},
    {XH_OPTION("title", XH_TEXT, state, title), .values = "TEXT",
     .help = "the heading, in place of the input's name"},
};

static uint32_t wanted_tree(const state *self) {
  return self->per_thread ? XH_WANT_THREAD_TREES : XH_WANT_TREE;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  const state *self = opaque;
  bool is_terminal = xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL;
  if (is_terminal && (self->format == FORMAT_SVG || self->format == FORMAT_PPROF))
    return xh_bad_usage(host, "this format is not for a terminal; add -o flame.%s",
                        self->format == FORMAT_SVG ? "svg" : "pb.gz");
  subscription->wants = wanted_tree(self);
  return XH_OK;
}

// 0 for all.
static uint64_t levels_to_write(const state *self, const profile *calls) {
  bool spells_paths = self->format == FORMAT_FOLDED || self->format == FORMAT_PPROF;
  return self->depth || !spells_paths ? self->depth : xh_levels_to_spell(calls->host, calls->nodes);
}

static bool write_folded(const profile *calls) {
  return xh_put_folded(calls->out, calls->host, calls->nodes, XH_WALK_BY_NAME, 0);
}

static int32_t finish(void *opaque, const xh_host *host) {
  static bool (*const writers[])(const profile *) = {write_svg, write_folded, write_speedscope,
                                                     write_pprof};
  const state *self = opaque;
  xh_buffer title;
  xh_put_inputs_title(xh_buffer_init(&title), host);
  profile calls = {.host = host,
                   .trace = xh_trace_of(host),
                   .out = xh_primary_output(host),
                   .title = self->title ? self->title : xh_buffer_text(&title).bytes,
                   .nodes = xh_results(host)->tree(host, wanted_tree(self))};
  xh_node_list shallow = {0};
  bool ok = !(title.output.flags & XH_OUTPUT_BROKEN);
  uint64_t levels = levels_to_write(self, &calls);
  ok = ok && xh_keep_levels(&calls.nodes, levels, &shallow) && writers[self->format](&calls);
  free(shallow.items);
  xh_buffer_deinit(&title);
  return ok ? XH_OK : xh_out_of_memory(host);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("flame", state, "a flame graph, or a profile for pprof or speedscope"),
    .description = "The SVG opens in a browser, where it can be searched and zoomed. The other "
                   "formats hold every call path, with its self time or its samples.",
    .extensions = "svg|folded|speedscope.json|pb.gz",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
