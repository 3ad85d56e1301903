/* Writes as JSON the caption, and each metric's self counts and weights by call path. */
#include <inttypes.h>
#include <xhost/views/caption.h>
#include <xhost/xhost.h>

typedef struct dump {
  uint32_t shows_all;
} dump;

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)host;
  subscription->wants |= ((dump *)state)->shows_all ? XH_WANT_ALL_METRICS : 0;
  return XH_OK;
}

static void put_path(xh_output *out, const xh_host *host, xh_array nodes, const xh_node *node) {
  if (node->parent != XH_NONE) {
    put_path(out, host, nodes, XH_AT(xh_node, nodes, node->parent));
    xh_put_char(out, ',');
  }
  xh_put_json(out, xh_name_of(host, node->function));
}

static void put_metric(xh_output *out, const xh_host *host, uint32_t index) {
  const xh_metric *metric = XH_AT(xh_metric, xh_weights(host)->metrics(host), index);
  xh_printf(out, "%s{\"name\":\"%s\",\"unit\":\"%s\",\"uniform\":%s,\"paths\":[", index ? "," : "",
            metric->name, metric->unit, metric->flags & XH_METRIC_UNIFORM ? "true" : "false");
  xh_array nodes = xh_weights(host)->tree(host, XH_WANT_TREE, index);
  XH_EACH (xh_node, node, nodes) {
    xh_put(out, node == nodes.items ? "[[" : ",[[");
    put_path(out, host, nodes, node);
    xh_printf(out, "],%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", node->count, node->sum, node->self);
  }
  xh_put(out, "]}");
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  xh_output *out = xh_primary_output(host);
  xh_put(out, "{\"metrics\":[");
  for (uint32_t i = 0; i < xh_weights(host)->metrics(host).count; i++)
    put_metric(out, host, i);
  xh_put(out, "],\"caption\":");
  xh_caption caption;
  bool has_caption = xh_caption_init(&caption, host, NULL);
  xh_put_caption_json(out, &caption);
  xh_put(out, "}\n");
  xh_caption_deinit(&caption);
  return has_caption ? XH_OK : xh_out_of_memory(host);
}

static const xh_option options[] = {
    {XH_OPTION("all", XH_FLAG, dump, shows_all), .help = "every metric"}};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("dump_weights", dump, "for tests"),
                                 .options = XH_ARRAY(options), .wants = XH_WANT_TREE,
                                 .start = start, .finish = finish};
XH_EXPORT(plugin)
