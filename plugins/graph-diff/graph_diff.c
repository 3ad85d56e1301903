// The graph-diff plugin: its options, and the analysis of each input.
#include "graph_diff.h"

enum { FORMAT_DOT, FORMAT_LLVM_DOT };

typedef struct side_options {
  xh_array binaries;
  uint32_t keeps_going;
  uint32_t deduces;
} side_options;

typedef struct state {
  uint32_t format;
  drawing style;
  xh_pruning pruning;
  side_options first;
  side_options second;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "dot|llvm-dot",
     .initial = "dot", .help = "what to write"},
    {XH_OPTION("m1", XH_INPUT_PATH, state, first.binaries), .values = "FILE",
     .flags = XH_OPTION_REPEATS, .help = "as -m, for the old trace alone"},
    {XH_OPTION("m2", XH_INPUT_PATH, state, second.binaries), .values = "FILE",
     .flags = XH_OPTION_REPEATS, .help = "as -m, for the new trace alone"},
    {XH_OPTION("k1", XH_FLAG, state, first.keeps_going), .help = "as -k, for the old trace alone"},
    {XH_OPTION("k2", XH_FLAG, state, second.keeps_going), .help = "as -k, for the new trace alone"},
    {XH_OPTION("d1", XH_FLAG, state, first.deduces), .help = "as -d, for the old trace alone"},
    {XH_OPTION("d2", XH_FLAG, state, second.deduces), .help = "as -d, for the new trace alone"},
    {XH_FIGURE_OPTION("edge-label", 'e', state, style.shown.edge_label), .initial = "sum",
     .help = "the figure whose change is on each edge"},
    {XH_FIGURE_OPTION("vertex-label", 'v', state, style.shown.vertex_label), .initial = "sum",
     .help = "the figure whose change is below each function's name"},
    {XH_FIGURE_OPTION("color-edges", 'c', state, style.shown.edge_colour), .initial = "none",
     .help = "the figure whose change colours edges"},
    {XH_FIGURE_OPTION("color-vertices", 'b', state, style.shown.vertex_colour), .initial = "sum",
     .help = "the figure whose change colours functions"},
    {XH_OPTION("name-width", XH_INTEGER, state, style.name_width), .values = "N", .initial = "60",
     .help = "shorten names to N characters; 0 keeps them"},
    XH_PRUNING_OPTIONS(state, pruning),
};

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)opaque;
  (void)subscription;
  uint32_t count = xh_compare(host)->inputs(host).count;
  if (count != SIDES)
    return xh_bad_usage(host, "it takes two inputs, the old and the new, not %u", count);
  return XH_OK;
}

static const xh_host *analyse(const state *self, const xh_host *host, int side) {
  const side_options *its = side == OLD ? &self->first : &self->second;
  drawing style = self->style;
  xh_analysis_request request = {
      .size = sizeof request,
      .wants = XH_WANT_FUNCTION_STATS | XH_WANT_EDGE_STATS,
      .needs = xh_figure_needs(style.shown.edge_label) | xh_figure_needs(style.shown.edge_colour) |
               xh_figure_needs(style.shown.vertex_label) |
               xh_figure_needs(style.shown.vertex_colour),
      .flags = (its->keeps_going ? XH_ANALYSE_KEEP_GOING : 0) |
               (its->deduces ? XH_ANALYSE_DEDUCE_SIBLING_CALLS : 0),
      .path = *XH_AT(xh_string, xh_compare(host)->inputs(host), (size_t)side),
      .binaries = its->binaries};
  return xh_compare(host)->analyse(host, &request);
}

static int32_t draw(const state *self, const xh_host *host, comparison *both) {
  xh_side before = xh_side_of(both->sides[OLD]), after = xh_side_of(both->sides[NEW]);
  if (xh_check_sides(host, &before, &after, &both->counts_samples) != XH_OK)
    return XH_FAILED;
  if (!join_graphs(both))
    return xh_out_of_memory(host);
  if (xh_prune(host, &both->graph, self->pruning) != XH_OK)
    return XH_FAILED;
  if (self->format == FORMAT_DOT)
    return write_dot(host, both, self->style) ? XH_OK : xh_out_of_memory(host);
  write_llvm_dot(xh_primary_output(host), both, self->style);
  return XH_OK;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  comparison both = {.adds_nested_calls = self->format == FORMAT_LLVM_DOT};
  for (int side = OLD; side < SIDES; side++)
    if (!(both.sides[side] = analyse(self, host, side)))
      return XH_FAILED;
  int32_t status = draw(self, host, &both);
  comparison_deinit(&both);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("graph-diff", state, "how the call graph changed between two inputs"),
    .topic = XH_TOPIC_CHANGE,
    .description = "It takes the old input and then the new one, and pairs functions by name. "
                   "Magenta is more and green is less. Pruning keeps what changed most.",
    .extensions = "dot",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SEPARATE_INPUTS,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
