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
  bool counts_places;
  sampled_stacks stacks;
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
  state *self = opaque;
  bool is_terminal = xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL;
  if (is_terminal && (self->format == FORMAT_SVG || self->format == FORMAT_PPROF))
    return xh_bad_usage(host, "this format is not for a terminal; add -o flame.%s",
                        self->format == FORMAT_SVG ? "svg" : "pb.gz");
  self->counts_places =
      self->format == FORMAT_PPROF && xh_trace_of(host)->contents & XH_INPUT_SAMPLES;
  self->stacks.places = (xh_places){.keeps_threads = self->per_thread, .levels = self->depth};
  subscription->wants =
      wanted_tree(self) | (self->counts_places ? XH_WANT_SAMPLES | XH_WANT_FRAMES : 0);
  return XH_OK;
}

static int32_t on_samples(void *opaque, const xh_host *host, const xh_batch *batch) {
  state *self = opaque;
  const xh_input *input = XH_AT(xh_input, xh_trace_of(host)->inputs, batch->input);
  return sampled_add(&self->stacks, input, batch) ? XH_OK : xh_out_of_memory(host);
}

// 0 for all.
static uint64_t levels_to_write(const state *self, const profile *calls) {
  bool spells_paths =
      self->format == FORMAT_FOLDED || (self->format == FORMAT_PPROF && !calls->stacks);
  return self->depth || !spells_paths ? self->depth : xh_levels_to_spell(calls->host, calls->nodes);
}

static bool is_deeper(xh_array nodes, uint64_t levels) {
  XH_EACH (xh_node, node, nodes)
    if (node->depth >= levels)
      return true;
  return false;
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
                   .tree = wanted_tree(self),
                   .depth = self->depth,
                   .stacks = self->counts_places ? &self->stacks : NULL};
  calls.nodes = self->format == FORMAT_FOLDED ? xh_folded_tree(host, calls.tree)
                                              : xh_weighed_tree(host, calls.tree);
  xh_node_list shallow = {0};
  bool ok = !(title.output.flags & XH_OUTPUT_BROKEN);
  uint64_t levels = levels_to_write(self, &calls);
  if (self->format == FORMAT_SVG && self->depth && is_deeper(calls.nodes, self->depth))
    xh_report(host, XH_NOTE, "calls below --depth %s count as self time of the last level",
              xh_count_label(self->depth).text);
  ok = ok && xh_keep_levels(&calls.nodes, levels, &shallow) &&
       xh_caption_init(&calls.caption, host, NULL) && writers[self->format](&calls);
  xh_caption_deinit(&calls.caption);
  free(shallow.items);
  xh_buffer_deinit(&title);
  return ok ? XH_OK : xh_out_of_memory(host);
}

static void destroy(void *opaque) { sampled_deinit(&((state *)opaque)->stacks); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("flame", state, "a flame graph, or a profile for pprof or speedscope"),
    .topic = XH_TOPIC_COST,
    .description = "The SVG opens in a browser, where it can be searched and zoomed. The other "
                   "formats hold every call path, with its self time or the weight of its samples.",
    .extensions = "svg|folded|speedscope.json|pb.gz",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE,
    .start = start,
    .on_samples = on_samples,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
