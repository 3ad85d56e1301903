// The report plugin: it saves the page with its data inside.
#include <xhost/views/page.h>
#include <xhost/xhost.h>

struct state {
  const char *title;
  uint32_t has_timeline;
  xh_page *page;
};

static const xh_option options[] = {
    {XH_OPTION("title", XH_TEXT, struct state, title), .values = "TEXT",
     .help = "the heading, in place of the input's name"},
    {XH_OPTION("timeline", XH_FLAG, struct state, has_timeline), .initial = "true",
     .help = "show when calls ran, and the slowest; this takes time and a temporary file"},
};

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  struct state *state = opaque;
  if (xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "the report is not for a terminal; add -o report.html");
  if (!(state->page = xh_page_create(host, state->has_timeline ? XH_PAGE_TIMELINE : 0)))
    return xh_out_of_memory(host);
  subscription->wants = xh_page_wants(state->page);
  return XH_OK;
}

static int32_t with_advice(const xh_host *host, int32_t status) {
  if (status != XH_OK)
    xh_report(host, XH_NOTE, "with --no-timeline, the report stores no single calls or samples");
  return status;
}

static int32_t on_calls(void *opaque, const xh_host *host, const xh_batch *batch) {
  return with_advice(host, xh_page_add_calls(((struct state *)opaque)->page, host, batch));
}

static int32_t on_samples(void *opaque, const xh_host *host, const xh_batch *batch) {
  return with_advice(host, xh_page_add_samples(((struct state *)opaque)->page, host, batch));
}

static int32_t finish(void *opaque, const xh_host *host) {
  const struct state *state = opaque;
  bool is_made = xh_page_open(state->page, host) &&
                 xh_put_page(xh_primary_output(host), state->page, state->title);
  return is_made ? XH_OK : XH_FAILED;
}

static void destroy(void *opaque) { xh_page_destroy(((struct state *)opaque)->page); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("report", struct state,
                           "one HTML page that shows it all, and works offline"),
    .topic = XH_TOPIC_START,
    .description = "The page has the trace's health, a coarse timeline, a flame graph, and a table "
                   "of functions with their latencies, callers and callees. The leading functions "
                   "have their slowest calls, and what makes those slow. Where addresses are "
                   "known, it also has the heatmap and the working-set curve.",
    .extensions = "html",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE | XH_WANT_THREAD_TREES,
    .start = start,
    .on_calls = on_calls,
    .on_samples = on_samples,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
