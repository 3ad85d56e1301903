// The view plugin: it reads the inputs into the store, and serves the page until it is stopped.
#include "view.h"

struct state {
  uint64_t port;
  uint32_t opens_browser;
  struct server server;
};

static const xh_option options[] = {
    {XH_OPTION("port", XH_INTEGER, struct state, port), .values = "N", .maximum = UINT16_MAX,
     .help = "listen on this port of 127.0.0.1, in place of any free one"},
    {XH_OPTION("open", XH_FLAG, struct state, opens_browser), .initial = "true",
     .help = "open the page in a browser"},
    {XH_OPTION("title", XH_TEXT, struct state, server.title), .values = "TEXT",
     .help = "the heading, in place of the input's name"},
};

static struct runs *runs_of(void *opaque) { return &((struct state *)opaque)->server.runs; }

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  struct state *state = opaque;
  if (!server_init(&state->server, host, (unsigned)state->port))
    return XH_FAILED;
  struct run *run = &runs_of(state)->given;
  *run = (struct run){.host = host, .serial = 1};
  run->page = runs_create_page(runs_of(state));
  if (!run->page)
    return xh_out_of_memory(host);
  subscription->wants = xh_page_wants(run->page);
  return XH_OK;
}

static int32_t on_calls(void *opaque, const xh_host *host, const xh_batch *batch) {
  runs_note_arguments(runs_of(opaque), batch);
  return xh_page_add_calls(runs_of(opaque)->given.page, host, batch);
}

static int32_t on_samples(void *opaque, const xh_host *host, const xh_batch *batch) {
  return xh_page_add_samples(runs_of(opaque)->given.page, host, batch);
}

static int32_t finish(void *opaque, const xh_host *host) {
  struct state *state = opaque;
  struct server *server = &state->server;
  if (!xh_page_open(server->runs.given.page, host) || !server_start(server))
    return XH_FAILED;
  xh_output *out = xh_primary_output(host);
  xh_printf(out, "%s\n%s", server->address,
            out->flags & XH_OUTPUT_TERMINAL ? "Press Ctrl-C to stop.\n" : "");
  out->make_room(out, 0);
  // With -o the address would reach its file only when the server is gone.
  if (out->path)
    xh_report(host, XH_NOTE, "serving %s", server->address);
  if (state->opens_browser)
    open_browser(host, server->address);
  server_serve(server);
  return XH_OK;
}

static void destroy(void *opaque) { server_deinit(&((struct state *)opaque)->server); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("view", struct state, "a timeline of every call, in the browser"),
    .topic = XH_TOPIC_START,
    .description = "Serves the page of xhost report on this machine alone, with a timeline that "
                   "zooms from the whole run to one call. It prints the address when it is ready, "
                   "and runs until Ctrl-C.",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_TREE | XH_WANT_THREAD_TREES,
    .start = start,
    .on_calls = on_calls,
    .on_samples = on_samples,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
