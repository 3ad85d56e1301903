/* Writes the shared results as an SQLite database. It is built aside, so that the host can treat it
 * like any other output. */
#include "save.h"
#include "store.h"

#include <xhost/formats/summary.h>
#include <xhost/kit/scratch.h>

// A summary's addresses are those of the metric that led when it was made, whichever leads now.
static bool keeps_ranges(const xh_trace *trace) {
  const uint32_t kinds = XH_INPUT_SAMPLED | XH_INPUT_TREE | XH_INPUT_SAMPLES;
  bool has_ready_samples = (trace->contents & kinds) == (XH_INPUT_SAMPLED | XH_INPUT_TREE);
  return trace->contents & XH_INPUT_RANGES && !(has_ready_samples && xh_choice_of(trace, "metric"));
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)state;
  if (xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "a summary is a database; name a file with -o FILE.xsum");
  const xh_trace *trace = xh_trace_of(host);
  if (trace->contents & XH_INPUT_TREE)
    subscription->wants |= XH_WANT_THREAD_TREES | XH_WANT_ALL_METRICS;
  for (size_t i = 0; trace->contents & XH_INPUT_DURATIONS && i < XH_SUMMARY_GROUPINGS; i++)
    subscription->wants |= xh_summary_groupings[i].value;
  if (trace->contents & XH_INPUT_SAMPLED && keeps_ranges(trace))
    subscription->wants |= XH_WANT_RANGES;
  return XH_OK;
}

static int32_t explain(const xh_host *host, const struct store *store, int status) {
  if (store->is_full)
    return xh_fail(host, "the summary would be over %d bytes; make several", XH_SUMMARY_MAX_BYTES);
  if (store->cause)
    return xh_fail(host, XH_SCRATCH_FAILURE, xh_scratch_folder(), strerror(store->cause));
  return xh_fail(host, "SQLite: %s", sqlite3_errstr(status));
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  struct store store;
  store_init(&store);
  int status = xh_sqlite_open(&store.file);
  if (status == SQLITE_OK)
    status = save_results(store.file.handle, host, keeps_ranges(xh_trace_of(host)));
  if (status == SQLITE_OK && !store_copy(&store, xh_primary_output(host)))
    status = SQLITE_IOERR;
  int32_t outcome = status == SQLITE_OK ? XH_OK : explain(host, &store, status);
  store_deinit(&store);
  return outcome;
}

static const xh_plugin plugin = {
    XH_PLUGIN_HEAD("summary", char, "the shared results as a small database that merges exactly"),
    .topic = XH_TOPIC_FILES,
    .description =
        "Writes names, call trees in every metric, exact duration counts, sampled addresses and "
        "repairs to "
        "one SQLite file. It is an input again, alone or with other summaries and traces, "
        "for every plugin that needs no single calls.",
    .extensions = "xsum",
    .wants = XH_WANT_REPAIRS,
    .start = start,
    .finish = finish};
XH_EXPORT(plugin)
