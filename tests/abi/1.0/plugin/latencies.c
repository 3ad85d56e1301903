/* A plugin as its author wrote it for xhost 1.0. latencies-x86_64.so beside it was built with that
 * release's headers and library, and is never built again:
 *
 *   cc -O2 -s -shared -fPIC -fvisibility=hidden latencies.c $(pkg-config --cflags --libs xhost)
 */
#include <xhost/draft/figures.h>
#include <xhost/draft/folded.h>
#include <xhost/draft/indent.h>
#include <xhost/draft/levels.h>
#include <xhost/draft/wanted.h>
#include <xhost/kit/table.h>
#include <xhost/kit/walk.h>
#include <xhost/xhost.h>

typedef struct state {
  xh_array functions;
} state;

static const xh_option options[] = {
    {XH_OPTION("function", XH_TEXT, state, functions), .values = "NAME", .flags = XH_OPTION_REPEATS,
     .help = "list only this function"},
};

static bool put_percentiles(xh_output *out, const xh_host *host, xh_wanted *wanted) {
  xh_table *table = xh_table_create("calls|median|p90|p99|<function");
  XH_EACH (xh_stats, stats, xh_results(host)->stats(host, XH_WANT_FUNCTION_STATS)) {
    if (!xh_is_wanted(wanted, stats->function))
      continue;
    xh_table_cell(table, xh_count_label(stats->count).text);
    for (xh_figure figure = XH_FIGURE_MEDIAN; figure <= XH_FIGURE_P99; figure++)
      xh_table_cell(table, xh_figure_label(host, stats, figure).text);
    xh_table_cell(table, xh_name_of(host, stats->function));
  }
  return xh_table_finish(table, out);
}

/* It walks a tree of its own, whose nodes have the size that its headers know. */
static bool put_outline(xh_output *out, const xh_host *host, xh_array tree) {
  xh_node_list copy = {0};
  bool ok = true;
  XH_EACH (xh_node, node, tree)
    if (ok && (ok = XH_PUSH(copy, *node)))
      xh_link_node(copy.items, (uint32_t)copy.count - 1);
  xh_walk walk;
  xh_walk_init(&walk, host, XH_VIEW(copy), XH_WALK_BY_NAME);
  for (const xh_node *node; ok && (node = xh_walk_next(&walk));) {
    xh_put_indent(out, node->depth, 32);
    xh_put_plain(out, xh_name_of(host, node->function));
    xh_printf(out, ": %s\n", xh_amount_label(host, node->sum).text);
  }
  free(copy.items);
  return xh_walk_deinit(&walk) && ok;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  xh_output *out = xh_primary_output(host);
  xh_wanted wanted = {.host = host, .option = "function", .names = self->functions};
  xh_array tree = xh_results(host)->tree(host, XH_WANT_TREE), roots = tree;
  xh_node_list shallow = {0};
  int32_t status = xh_check_wanted(&wanted);
  if (status == XH_OK &&
      !(put_percentiles(out, host, &wanted) && put_outline(out, host, tree) &&
        xh_keep_levels(&roots, 1, &shallow) && xh_put_folded(out, host, roots, XH_WALK_BY_NAME, 0)))
    status = xh_out_of_memory(host);
  free(shallow.items);
  xh_wanted_deinit(&wanted);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("latencies", state, "percentiles, and an outline of the calls"),
    .options = XH_ARRAY(options),
    .wants = XH_WANT_FUNCTION_STATS | XH_WANT_TREE,
    .finish = finish,
};

XH_EXPORT(plugin)
