// The report plugin: its options, and the file around the page's data.
#include "report.h"

#include <xhost/views/caption.h>
#include <xhost/views/modules.h>
#include <xhost/views/titles.h>
#include <xhost/views/working_set.h>

extern const char report_body[], report_style[], report_script[];

enum { MOST_HEAT_CELLS = 3000 };

typedef struct state {
  const char *title;
  uint32_t wants;
} state;

static const xh_option options[] = {
    {XH_OPTION("title", XH_TEXT, state, title), .values = "TEXT",
     .help = "the heading, in place of the input's name"},
};

static bool has_binary(const xh_host *host) {
  for (uint32_t module = 1; module < xh_symbols(host)->module_limit(host); module++)
    if (xh_symbols(host)->module(host, module)->flags & XH_MODULE_READABLE)
      return true;
  return false;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  state *self = opaque;
  if (xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "the report is not for a terminal; add -o report.html");
  uint32_t contents = xh_trace_of(host)->contents;
  if (contents & XH_INPUT_DURATIONS)
    subscription->wants |= XH_WANT_THREAD_STATS;
  // Samples and summaries tell of their binaries only as they are read.
  if (contents & XH_INPUT_RANGES && (!(contents & XH_INPUT_RECORDS) || has_binary(host)))
    subscription->wants |= XH_WANT_RANGES;
  self->wants = subscription->wants;
  return XH_OK;
}

static void put_head(const state *self, const page *report) {
  xh_output *out = report->out;
  xh_buffer title;
  xh_put_inputs_title(xh_buffer_init(&title), report->host);
  xh_put(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
              "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<link rel=\"icon\" href=\"data:,\">\n<title>");
  xh_put_xml(out, self->title ? self->title : xh_buffer_text(&title).bytes);
  xh_put(out, "</title>\n<style>\n");
  xh_put(out, report_style);
  xh_put(out, "</style>\n");
  xh_buffer_deinit(&title);
}

static int32_t put_code_layout(const page *report) {
  uint32_t module = xh_find_module(report->host);
  if (module == 0)
    return XH_OK;
  xh_heat heat = {0};
  int32_t status = xh_heat_count(&heat, report->host, module, NULL);
  if (status == XH_OK && heat.total) {
    xh_heat_picture picture = {.most_cells = MOST_HEAT_CELLS, .is_embedded = true};
    xh_put(report->out, "<template id=\"layout-pictures\"><figure>");
    bool ok = xh_put_heat_svg(report->out, &heat, &picture);
    xh_put(report->out, "</figure><figure>");
    ok = ok && xh_put_working_set_svg(report->out, &heat, true);
    xh_put(report->out, "</figure></template>\n");
    status = ok ? XH_OK : xh_out_of_memory(report->host);
  }
  xh_heat_deinit(&heat);
  return status;
}

static bool put_data(page *report) {
  xh_output *out = report->out;
  xh_put(out, "<script id=\"data\" type=\"application/json\">{\"unit\":");
  xh_put_flame_metric(out, report->host);
  xh_put(out, ",\n\"health\":");
  put_health(report);
  xh_put(out, ",\n");
  if (!latencies_init(&report->latency) || !put_views(report))
    return false;
  xh_put(out, ",\n\"keys\":");
  xh_put_flame_keys(out, &report->names);
  xh_put(out, ",\n\"names\":");
  xh_caption caption = {0};
  bool ok =
      xh_put_flame_names(out, &report->names) && xh_caption_init(&caption, report->host, NULL);
  xh_put(out, ",\n\"caption\":");
  xh_put_caption_json(out, &caption);
  xh_caption_deinit(&caption);
  xh_put(out, "}</script>\n");
  return ok;
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  page report = {.host = host,
                 .out = xh_primary_output(host),
                 .latency = {.stats = xh_weighed_stats(host, XH_WANT_THREAD_STATS)}};
  xh_flame_names_init(&report.names, host);
  put_head(self, &report);
  xh_put(report.out, report_body);
  int32_t status = self->wants & XH_WANT_RANGES ? put_code_layout(&report) : XH_OK;
  if (status == XH_OK && !put_data(&report))
    status = xh_out_of_memory(host);
  xh_put(report.out, "<script>\n");
  xh_put(report.out, report_script);
  xh_put(report.out, "</script>\n</html>\n");
  xh_flame_names_deinit(&report.names);
  latencies_deinit(&report.latency);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("report", state, "one HTML page that shows it all, and works offline"),
    .description = "The page has the trace's health, a flame graph, a table of functions with "
                   "their latencies, callers and callees, and a thread picker. Where addresses are "
                   "known, it also has the heatmap and the working-set curve.",
    .extensions = "html",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE | XH_WANT_THREAD_TREES,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
