#include "save.h"

#include <xhost/formats/summary.h>

extern const char summary_schema[];

static const char *sampled_event(const xh_host *host) {
  const xh_trace *trace = xh_trace_of(host);
  // A source names its leading event, in whose place --metric may have put another.
  XH_EACH (xh_metric, metric, xh_weights(host)->metrics(host))
    if (metric->flags & XH_METRIC_COUNTED && xh_choice_of(trace, "metric"))
      return metric->name;
  XH_EACH (xh_input, input, trace->inputs) {
    if (xh_fact_of(input, "event"))
      return xh_fact_of(input, "event");
  }
  return NULL;
}

static void save_trace(writer *to, bool has_ranges) {
  const xh_trace *trace = xh_trace_of(to->host);
  const uint64_t totals[] = {trace->records, trace->samples, trace->calls, trace->first_time,
                             trace->last_time};
  begin_table(to, "trace", 11);
  put_number(to, trace->frequency);
  put_flags(to, trace->contents & ~(has_ranges ? 0 : XH_INPUT_RANGES), xh_summary_content_flags,
            XH_SUMMARY_CONTENT_FLAGS);
  for (size_t i = 0; i < sizeof totals / sizeof *totals; i++)
    put_number(to, totals[i]);
  put_text(to, sampled_event(to->host));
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
  begin_table(to, "functions", 13 + XH_SUMMARY_FUNCTION_FLAGS);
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
    put_flags(to, function->flags, xh_summary_function_flags, XH_SUMMARY_FUNCTION_FLAGS);
    put_number_if(to, function->base, function->base);
    end_row(to);
  }
}

static void save_stats(writer *to, xh_summary_kind grouping, uint64_t *next_id, xh_buffer *values) {
  xh_array rows = xh_results(to->host)->stats(to->host, grouping.value);
  begin_table(to, "groupings", 3);
  put_text(to, grouping.name);
  put_number(to, *next_id);
  put_number(to, rows.count);
  end_row(to);

  begin_table(to, "stats", 6 + XH_SUMMARY_STATS_FIGURES);
  XH_EACH (xh_stats, stats, rows) {
    xh_buffer_clear(values);
    xh_put_summary_values(&values->output, stats->values);
    xh_text bytes = xh_buffer_text(values);
    put_text(to, grouping.name);
    put_number(to, stats->function);
    put_number_if(to, stats->caller, stats->caller);
    put_number_if(to, stats->thread != XH_NONE, stats->thread);
    keep_status(to, values->output.flags & XH_OUTPUT_BROKEN
                        ? SQLITE_NOMEM
                        : sqlite3_bind_blob64(to->insert, ++to->column, bytes.bytes, bytes.size,
                                              SQLITE_STATIC));
    put_figures(to, stats, xh_summary_stats_figures, XH_SUMMARY_STATS_FIGURES);
    put_number(to, (*next_id)++);
    end_row(to);
  }
}

static void save_all_stats(writer *to) {
  xh_buffer values;
  xh_buffer_init(&values);
  uint64_t next_id = 1;
  for (size_t i = 0; i < XH_SUMMARY_GROUPINGS; i++)
    save_stats(to, xh_summary_groupings[i], &next_id, &values);
  xh_buffer_deinit(&values);
}

static void save_nodes(writer *to) {
  xh_array nodes = xh_results(to->host)->tree(to->host, XH_WANT_THREAD_TREES);
  begin_table(to, "nodes", 6 + XH_SUMMARY_NODE_FIGURES);
  for (uint32_t index = 0; index < nodes.count; index++) {
    const xh_node *node = XH_AT(xh_node, nodes, index);
    put_number(to, index);
    put_number_if(to, node->parent != XH_NONE, node->parent);
    put_number(to, node->function);
    put_number(to, node->thread);
    put_wide(to, node->squares);
    put_wide(to, node->self_squares);
    put_figures(to, node, xh_summary_node_figures, XH_SUMMARY_NODE_FIGURES);
    end_row(to);
  }
}

static void save_weighed_nodes(writer *to, uint32_t metric, uint64_t *next_id) {
  uint64_t first_id = *next_id;
  begin_table(to, "weighed_nodes", 7);
  XH_EACH (xh_node, node, xh_weights(to->host)->tree(to->host, XH_WANT_THREAD_TREES, metric)) {
    put_number(to, metric);
    put_number(to, (*next_id)++);
    put_number_if(to, node->parent != XH_NONE, first_id + node->parent);
    put_number(to, node->function);
    put_number(to, node->thread);
    put_number(to, node->leaf_count);
    put_number(to, node->self);
    end_row(to);
  }
}

// "time" and "samples" are the figures of `nodes`.
static void save_metrics(writer *to) {
  xh_array metrics = xh_weights(to->host)->metrics(to->host);
  uint64_t next_id = 0;
  for (uint32_t index = 0; index < metrics.count; index++) {
    const xh_metric *metric = XH_AT(xh_metric, metrics, index);
    if (!(xh_trace_of(to->host)->contents & XH_INPUT_SAMPLED) || metric->flags & XH_METRIC_SAMPLES)
      continue;
    begin_table(to, "metrics", 6);
    put_number(to, index);
    put_text(to, metric->name);
    put_text(to, metric->unit);
    put_text(to, metric->aliases);
    put_number(to, (metric->flags & XH_METRIC_OF_PERIODS) != 0);
    put_number(to, (metric->flags & XH_METRIC_COUNTED) != 0);
    end_row(to);
    save_weighed_nodes(to, index, &next_id);
  }
}

static void save_ranges(writer *to) {
  begin_table(to, "ranges", 5 + XH_SUMMARY_RANGE_FLAGS);
  for (size_t i = 0; i < XH_SUMMARY_RANGE_KINDS; i++) {
    xh_array ranges = xh_results(to->host)->ranges(to->host, xh_summary_range_kinds[i].value);
    XH_EACH (xh_range, range, ranges) {
      put_text(to, xh_summary_range_kinds[i].name);
      put_number_if(to, range->module, range->module);
      put_flags(to, range->flags, xh_summary_range_flags, XH_SUMMARY_RANGE_FLAGS);
      put_number(to, range->start);
      put_number(to, range->end);
      put_number(to, range->count);
      end_row(to);
    }
  }
}

int save_results(sqlite3 *database, const xh_host *host, bool has_ranges) {
  writer to = {.database = database, .host = host};
  char *opening = sqlite3_mprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN",
                                  XH_SUMMARY_APPLICATION_ID, XH_SUMMARY_VERSION);
  execute(&to, opening);
  sqlite3_free(opening);
  execute(&to, summary_schema);
  save_trace(&to, has_ranges);
  save_origins(&to);
  save_modules(&to);
  save_threads(&to);
  save_functions(&to);
  save_all_stats(&to);
  save_nodes(&to);
  save_metrics(&to);
  if (has_ranges)
    save_ranges(&to);
  sqlite3_finalize(to.insert);
  execute(&to, "COMMIT");
  return to.status;
}
