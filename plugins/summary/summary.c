/* Writes the shared results as an SQLite database. It is built in memory, so that the host can
 * treat it like any other output. */
#include "layout.h"
#include "save.h"

#include <xhost/xhost.h>

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)state;
  if (xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "a summary is a database; name a file with -o FILE.xsum");
  uint32_t contents = xh_trace_of(host)->contents;
  if (contents & XH_INPUT_TREE)
    subscription->wants |= XH_WANT_THREAD_TREES;
  for (size_t i = 0; contents & XH_INPUT_DURATIONS && i < GROUPINGS; i++)
    subscription->wants |= groupings[i].value;
  if (contents & XH_INPUT_SAMPLED)
    subscription->wants |= XH_WANT_RANGES;
  return XH_OK;
}

static int write_database(sqlite3 *database, xh_output *out) {
  sqlite3_int64 size = 0;
  unsigned char *bytes = sqlite3_serialize(database, "main", &size, 0);
  int status = size > SUMMARY_MAX_BYTES ? SQLITE_TOOBIG : bytes ? SQLITE_OK : SQLITE_NOMEM;
  if (status == SQLITE_OK)
    xh_put_bytes(out, bytes, (size_t)size);
  sqlite3_free(bytes);
  return status;
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  sqlite3 *database;
  int status =
      sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  if (status == SQLITE_OK)
    status = save_results(database, host);
  if (status == SQLITE_OK)
    status = write_database(database, xh_primary_output(host));
  sqlite3_close(database);
  if (status == SQLITE_TOOBIG)
    return xh_fail(host, "the summary would be over %d bytes; make several", SUMMARY_MAX_BYTES);
  return status == SQLITE_OK ? XH_OK : xh_fail(host, "SQLite: %s", sqlite3_errstr(status));
}

static const xh_plugin plugin = {
    XH_PLUGIN_HEAD("summary", char, "the shared results as a small database that merges exactly"),
    .description =
        "Writes names, call trees, exact duration counts, sampled addresses and repairs to "
        "one SQLite file. It is an input again, alone or with other summaries and traces, "
        "for every plugin that needs no single calls.",
    .extensions = "xsum",
    .wants = XH_WANT_REPAIRS,
    .start = start,
    .finish = finish};
XH_EXPORT(plugin)
