// The tree plugin: one node for each call path.
#include "tree.h"
#include <math.h>
#include <xhost/views/columns.h>

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

static const double TEXT_LEAST_PERCENT = 0.1;

typedef struct state {
  uint32_t format;
  uint32_t merge;
  uint32_t details;
  const char *callers;
  uint64_t depth;
  double min_share;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json|csv",
     .initial = "text", .help = "what to write"},
    {XH_OPTION("merge", XH_FLAG, state, merge), .help = "one tree for all threads"},
    {XH_OPTION("callers", XH_TEXT, state, callers), .values = "NAME",
     .help = "bottom-up: this function, and below it those that call it"},
    {XH_OPTION("depth", XH_INTEGER, state, depth), .values = "N", .minimum = 1,
     .help = "show only the first N levels"},
    {XH_OPTION("min-share", XH_NUMBER, state, min_share), .values = "PCT", .maximum = 100,
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "hide paths below this share of their thread (text: 0.1, others: 0)"},
    {XH_OPTION("details", XH_FLAG, state, details),
     .help = "in text, add min, mean, max and deviation of total and self time"},
};

static uint32_t wanted_tree(const state *self) {
  return self->merge ? XH_WANT_TREE : XH_WANT_THREAD_TREES;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)host;
  const state *self = opaque;
  subscription->wants = wanted_tree(self);
  if (!self->callers && XH_HAS(xh_subscription, subscription, levels))
    subscription->levels = (uint32_t)xh_least(self->depth, UINT32_MAX);
  if (self->details)
    subscription->needs |= XH_INPUT_DURATIONS;
  return XH_OK;
}

static int32_t show(const state *self, view *tree, xh_array nodes) {
  static bool (*const writers[])(const view *) = {write_text, write_json, write_csv};
  bool is_written = choose_rows(tree, nodes) && writers[self->format](tree);
  free(tree->rows.items);
  return is_written ? XH_OK : xh_out_of_memory(tree->host);
}

static int32_t show_callers(const state *self, view *tree, xh_array nodes) {
  xh_wanted wanted = {.host = tree->host,
                      .option = "callers",
                      .names = xh_array_of(&self->callers, 1, sizeof self->callers)};
  node_list inverted = {0};
  int32_t status = xh_check_wanted(&wanted);
  if (status == XH_OK && !invert(tree, nodes, &wanted, &inverted))
    status = xh_out_of_memory(tree->host);
  if (status == XH_OK)
    status = show(self, tree, XH_VIEW(inverted));
  free(inverted.items);
  xh_wanted_deinit(&wanted);
  return status;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  double usual_percent = self->format == FORMAT_TEXT ? TEXT_LEAST_PERCENT : 0;
  view tree = {.host = host,
               .trace = xh_trace_of(host),
               .out = xh_primary_output(host),
               .levels = self->depth ? self->depth : UINT64_MAX,
               .least_percent = isnan(self->min_share) ? usual_percent : self->min_share,
               .is_inverted = self->callers,
               .has_details = self->details,
               .has_modules = xh_shows_modules(host)};
  xh_array nodes = xh_weighed_tree(host, wanted_tree(self));
  for (uint32_t root = nodes.count ? 0 : XH_NONE; root != XH_NONE;) {
    const xh_node *node = XH_AT(xh_node, nodes, root);
    xh_add_to(&tree.weight, node->sum);
    xh_add_to(&tree.samples, node->count);
    root = node->next_sibling;
  }
  return self->callers ? show_callers(self, &tree, nodes) : show(self, &tree, nodes);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("tree", state, "calls, total and self time by call path"),
    .topic = XH_TOPIC_COST,
    .description = "Each thread has its own tree, with the most expensive path first. Calls that "
                   "are still open at the end count too. For samples, a node weighs those that "
                   "passed through it.",
    .extensions = "txt|json|csv",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_THREAD_TREES,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
