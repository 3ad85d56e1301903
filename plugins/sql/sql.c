// The sql plugin: its options, and the life of its one statement.
#include "sql.h"

struct state {
  const char *query;
  uint32_t format;
  struct database database;
  sqlite3_stmt *statement;
};

static const xh_option options[] = {
    {XH_OPTION("query", XH_TEXT, struct state, query), .values = "TEXT",
     .flags = XH_OPTION_REQUIRED, .help = "one SELECT statement, in SQLite's dialect"},
    {XH_OPTION("format", XH_CHOICE, struct state, format), .letter = 'f', .values = "text|csv|json",
     .initial = "text", .help = "what to write"},
};

// An error of the plugin's own parts has only a code.
static const char *error_text(sqlite3 *connection, int code) {
  return sqlite3_errcode(connection) == code ? sqlite3_errmsg(connection) : sqlite3_errstr(code);
}

static int open_database(struct database *database) {
  int code = sqlite3_open_v2(":memory:", &database->connection,
                             SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  if (code != SQLITE_OK || (code = create_tables(database)) != SQLITE_OK)
    return code;
  sqlite3_limit(database->connection, SQLITE_LIMIT_ATTACHED, 0); // a query touches no file
  return create_functions(database);
}

static int32_t refuse_query(const struct state *state, const char *reason) {
  return xh_bad_usage(state->database.host,
                      "--query: %s; the tables are calls, samples, arguments and threads", reason);
}

// Before the pass, so that a slip costs no wait.
static int32_t prepare(struct state *state) {
  sqlite3 *connection = state->database.connection;
  const char *rest;
  if (sqlite3_prepare_v2(connection, state->query, -1, &state->statement, &rest) != SQLITE_OK)
    return refuse_query(state, sqlite3_errmsg(connection));
  if (!state->statement || !sqlite3_stmt_readonly(state->statement) ||
      sqlite3_column_count(state->statement) == 0)
    return refuse_query(state, "it must be a statement that only reads rows");
  sqlite3_stmt *next = NULL;
  bool has_more = sqlite3_prepare_v2(connection, rest, -1, &next, NULL) != SQLITE_OK || next;
  sqlite3_finalize(next);
  return has_more ? refuse_query(state, "it must be one statement; WITH can name steps") : XH_OK;
}

static int32_t check_headings(const struct state *state) {
  xh_strings headings = {0};
  int32_t status = XH_OK;
  for (int i = 0; status == XH_OK && i < sqlite3_column_count(state->statement); i++) {
    const char *name = sqlite3_column_name(state->statement, i);
    uint32_t number = name ? xh_strings_number(&headings, name, strlen(name)) : XH_NONE;
    if (number == XH_NONE)
      status = xh_out_of_memory(state->database.host);
    else if (number != (uint32_t)i)
      status = xh_bad_usage(state->database.host,
                            "--query: two columns are named '%s', and JSON would keep one; rename "
                            "one with AS",
                            name);
  }
  xh_strings_deinit(&headings);
  return status;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  struct state *state = opaque;
  struct database *database = &state->database;
  database->host = host;
  if (!(database->store = xh_store_create()))
    return xh_out_of_memory(host);
  int code = open_database(database);
  if (code != SQLITE_OK)
    return xh_fail(host, "cannot start SQLite: %s", error_text(database->connection, code));
  int32_t status = prepare(state);
  if (status == XH_OK && state->format == FORMAT_JSON)
    status = check_headings(state);
  // With no single events, the host refuses the wish for calls and says what the input has.
  uint32_t wants = xh_store_wants(xh_trace_of(host)->contents);
  subscription->wants =
      (wants ? wants : XH_WANT_CALLS) | (database->reads[TABLE_ARGUMENTS] ? XH_WANT_VALUES : 0);
  return status;
}

static int32_t on_calls(void *opaque, const xh_host *host, const xh_batch *batch) {
  return xh_store_add_calls(((struct state *)opaque)->database.store, host, batch);
}

static int32_t on_samples(void *opaque, const xh_host *host, const xh_batch *batch) {
  return xh_store_add_samples(((struct state *)opaque)->database.store, host, batch);
}

static int32_t finish(void *opaque, const xh_host *host) {
  struct state *state = opaque;
  struct database *database = &state->database;
  if (xh_store_seal(database->store, host) != XH_OK)
    return XH_FAILED;
  bool has_samples = xh_store_contents_of(database->store)->has_samples;
  if (database->reads[has_samples ? TABLE_CALLS : TABLE_SAMPLES])
    xh_report(host, XH_WARNING, "the table %s is empty, since the input has %s",
              has_samples ? "calls" : "samples", has_samples ? "samples" : "calls");
  int code = fill_threads(database);
  if (code == SQLITE_OK)
    code = write_answer(xh_primary_output(host), host, state->statement, state->format);
  return code == SQLITE_OK ? XH_OK
                           : xh_fail(host, "--query: %s", error_text(database->connection, code));
}

static void destroy(void *opaque) {
  struct state *state = opaque;
  sqlite3_finalize(state->statement);
  sqlite3_close(state->database.connection);
  forget_functions(&state->database);
  xh_store_destroy(state->database.store);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("sql", struct state, "an SQL query over every call or sample"),
    .topic = XH_TOPIC_CALLS,
    .description = "The tables are calls(id, parent, thread, function, depth, start, duration, "
                   "self), samples(id, thread, function, time, weight, count, cpu, stack), "
                   "arguments(call, position, name, value) and threads(thread, process, name, "
                   "process_name). Times are ticks. percentile(X, P) is exact.",
    .extensions = "txt|csv|json",
    .options = XH_ARRAY(options),
    .start = start,
    .on_calls = on_calls,
    .on_samples = on_samples,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
