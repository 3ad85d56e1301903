#include "save.h"

#include "layout.h"
#include "values.h"

#include <xhost/xhost.h>

extern const char summary_schema[];

// Inserts rows column by column. The first error stays, and all that follows it does nothing.
typedef struct writer {
  sqlite3 *database;
  const xh_host *host;
  sqlite3_stmt *insert;
  int column;
  int status;
} writer;

static void keep_status(writer *to, int status) {
  if (to->status == SQLITE_OK && status != SQLITE_DONE)
    to->status = status;
}

static void begin_table(writer *to, const char *table, int columns) {
  sqlite3_finalize(to->insert);
  sqlite3_str *text = sqlite3_str_new(to->database);
  sqlite3_str_appendf(text, "INSERT INTO %s VALUES (?", table);
  while (--columns)
    sqlite3_str_appendall(text, ",?");
  sqlite3_str_appendall(text, ")");
  char *statement = sqlite3_str_finish(text);
  to->insert = NULL;
  keep_status(to, statement ? sqlite3_prepare_v2(to->database, statement, -1, &to->insert, NULL)
                            : SQLITE_NOMEM);
  sqlite3_free(statement);
}

static void put_number(writer *to, uint64_t number) {
  keep_status(to, sqlite3_bind_int64(to->insert, ++to->column, (sqlite3_int64)number));
}

static void put_text(writer *to, const char *text) {
  keep_status(to, sqlite3_bind_text(to->insert, ++to->column, text, -1, SQLITE_STATIC));
}

static void put_number_if(writer *to, bool is_known, uint64_t number) {
  if (is_known)
    put_number(to, number);
  else
    put_text(to, NULL);
}

static void put_wide(writer *to, xh_wide number) {
  if (!number.high && number.low <= INT64_MAX) {
    put_number(to, number.low);
    return;
  }
  uint8_t bytes[16];
  for (unsigned i = 0; i < sizeof bytes; i++)
    bytes[i] = (uint8_t)((i < 8 ? number.low : number.high) >> i % 8 * 8);
  keep_status(to,
              sqlite3_bind_blob(to->insert, ++to->column, bytes, sizeof bytes, SQLITE_TRANSIENT));
}

static void put_figures(writer *to, const void *row, const size_t *offsets, size_t count) {
  for (size_t i = 0; i < count; i++)
    put_number(to, *(const uint64_t *)((const char *)row + offsets[i]));
}

static void end_row(writer *to) {
  if (to->status == SQLITE_OK)
    keep_status(to, sqlite3_step(to->insert));
  sqlite3_reset(to->insert);
  to->column = 0;
}

static const char *sampled_event(const xh_trace *trace) {
  XH_EACH (xh_input, input, trace->inputs) {
    if (xh_fact_of(input, "event"))
      return xh_fact_of(input, "event");
  }
  return NULL;
}

static void save_trace(writer *to) {
  const xh_trace *trace = xh_trace_of(to->host);
  const uint64_t totals[] = {trace->records, trace->samples, trace->calls, trace->first_time,
                             trace->last_time};
  begin_table(to, "trace", 11);
  put_number(to, trace->frequency);
  for (size_t i = 0; i < CONTENT_FLAGS; i++)
    put_number(to, (trace->contents & content_flags[i]) != 0);
  for (size_t i = 0; i < sizeof totals / sizeof *totals; i++)
    put_number(to, totals[i]);
  put_text(to, sampled_event(trace));
  end_row(to);

  begin_table(to, "repairs", 3);
  XH_EACH (xh_repair, repair, trace->repairs) {
    put_text(to, repair->name);
    put_text(to, repair->description);
    put_number(to, repair->count);
    end_row(to);
  }
}

static void save_modules(writer *to) {
  const xh_symbols_service *symbols = xh_symbols(to->host);
  begin_table(to, "modules", 3);
  for (uint32_t index = 1; index < symbols->module_limit(to->host); index++) {
    const xh_module *module = symbols->module(to->host, index);
    put_number(to, index);
    put_text(to, module->path);
    put_text(to, module->build_id);
    end_row(to);
  }
}

static void save_threads(writer *to) {
  begin_table(to, "threads", 5);
  for (uint32_t index = 0; index < xh_traces(to->host)->thread_count(to->host); index++) {
    const xh_thread *thread = xh_thread_of(to->host, index);
    put_number(to, index);
    put_number(to, (uint64_t)thread->process_id);
    put_number(to, (uint64_t)thread->thread_id);
    put_text(to, thread->name);
    put_text(to, thread->process_name);
    end_row(to);
  }
}

static void save_functions(writer *to) {
  const xh_symbols_service *symbols = xh_symbols(to->host);
  begin_table(to, "functions", 12);
  for (uint32_t index = 1; index < symbols->function_limit(to->host); index++) {
    const xh_function *function = symbols->function(to->host, index);
    xh_source_line line = {.size = sizeof line};
    bool has_line = symbols->source_line(to->host, index, &line) == XH_OK;
    bool is_renumbered = function->flags & XH_FUNCTION_RENUMBERED;
    put_number(to, index);
    put_text(to, symbols->name(to->host, index));
    put_text(to, function->symbol);
    put_number(to, function->ordinal);
    put_number_if(to, is_renumbered || function->flags & XH_FUNCTION_XRAY_ID,
                  (uint64_t)(is_renumbered ? function->xray_id : function->id));
    put_number(to, (function->flags & XH_FUNCTION_OFF_CPU) != 0);
    put_number_if(to, function->module, function->module);
    put_number(to, function->address);
    put_number(to, function->code_size);
    put_text(to, has_line ? line.file : NULL);
    put_number_if(to, has_line, line.line);
    put_number_if(to, has_line, line.column);
    end_row(to);
  }
}

static void save_stats(writer *to, named_kind grouping, xh_buffer *values) {
  xh_array rows = xh_results(to->host)->stats(to->host, grouping.value);
  XH_EACH (xh_stats, stats, rows) {
    xh_buffer_clear(values);
    values_encode(&values->output, stats->values);
    xh_text bytes = xh_buffer_text(values);
    put_text(to, grouping.name);
    put_number(to, stats->function);
    put_number_if(to, stats->caller, stats->caller);
    put_number_if(to, stats->thread != XH_NONE, stats->thread);
    keep_status(to, values->output.flags & XH_OUTPUT_BROKEN
                        ? SQLITE_NOMEM
                        : sqlite3_bind_blob64(to->insert, ++to->column, bytes.bytes, bytes.size,
                                              SQLITE_STATIC));
    put_figures(to, stats, stats_figures, STATS_FIGURES);
    end_row(to);
  }
}

static void save_all_stats(writer *to) {
  xh_buffer values;
  xh_buffer_init(&values);
  begin_table(to, "stats", 5 + STATS_FIGURES);
  for (size_t i = 0; i < GROUPINGS; i++)
    save_stats(to, groupings[i], &values);
  xh_buffer_deinit(&values);
}

static void save_nodes(writer *to) {
  xh_array nodes = xh_results(to->host)->tree(to->host, XH_WANT_THREAD_TREES);
  begin_table(to, "nodes", 6 + NODE_FIGURES);
  for (uint32_t index = 0; index < nodes.count; index++) {
    const xh_node *node = XH_AT(xh_node, nodes, index);
    put_number(to, index);
    put_number_if(to, node->parent != XH_NONE, node->parent);
    put_number(to, node->function);
    put_number(to, node->thread);
    put_wide(to, node->squares);
    put_wide(to, node->self_squares);
    put_figures(to, node, node_figures, NODE_FIGURES);
    end_row(to);
  }
}

static void save_ranges(writer *to) {
  begin_table(to, "ranges", 5 + RANGE_FLAGS);
  for (size_t i = 0; i < RANGE_KINDS; i++) {
    xh_array ranges = xh_results(to->host)->ranges(to->host, range_kinds[i].value);
    XH_EACH (xh_range, range, ranges) {
      put_text(to, range_kinds[i].name);
      put_number_if(to, range->module, range->module);
      for (size_t flag = 0; flag < RANGE_FLAGS; flag++)
        put_number(to, (range->flags & range_flags[flag]) != 0);
      put_number(to, range->start);
      put_number(to, range->end);
      put_number(to, range->count);
      end_row(to);
    }
  }
}

static void execute(writer *to, const char *statements) {
  keep_status(to,
              statements ? sqlite3_exec(to->database, statements, NULL, NULL, NULL) : SQLITE_NOMEM);
}

int save_results(sqlite3 *database, const xh_host *host) {
  writer to = {.database = database, .host = host};
  char *opening = sqlite3_mprintf("PRAGMA journal_mode = OFF; PRAGMA application_id = %d; "
                                  "PRAGMA user_version = %d; BEGIN",
                                  SUMMARY_APPLICATION_ID, SUMMARY_VERSION);
  execute(&to, opening);
  sqlite3_free(opening);
  execute(&to, summary_schema);
  save_trace(&to);
  save_modules(&to);
  save_threads(&to);
  save_functions(&to);
  save_all_stats(&to);
  save_nodes(&to);
  save_ranges(&to);
  sqlite3_finalize(to.insert);
  execute(&to, "COMMIT");
  return to.status;
}
