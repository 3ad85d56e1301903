// The account as a table for people. A column that would say nothing is left out.
#include "account.h"

#include <xhost/views/columns.h>

typedef struct columns {
  bool has_latencies;
  bool has_outermost;
  bool has_unwound;
  bool has_open;
  bool has_samples; // their number, beside one metric that is something else
  bool has_modules;
} columns;

static columns choose_columns(const report *account) {
  columns shown = {.has_latencies = account->trace->contents & XH_INPUT_DURATIONS,
                   .has_samples = account->metrics.count == 1 &&
                                  !(xh_metric_of(account->host)->flags & XH_METRIC_SAMPLES),
                   .has_modules = xh_shows_modules(account->host)};
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    xh_stats figures = figures_of(entry);
    shown.has_outermost |= figures.outermost != figures.sum;
    shown.has_unwound |= figures.unwound_count != 0;
    shown.has_open |= entry->has_open_time;
  }
  return shown;
}

static xh_table *create_table(const report *account) {
  return xh_table_create(account->per_thread ? "<thread" : NULL);
}

static void add_frame_column(xh_table *table, const report *account) {
  xh_table_add_column(table, true, "%s", xh_frame_heading(account->host).text);
}

static void add_sample_columns(xh_table *table, const report *account, columns shown) {
  XH_EACH (xh_metric, metric, account->metrics) {
    xh_table_add_column(table, false, "%s", account->metrics.count > 1 ? metric->name : "total");
    xh_table_add_columns(table, "total %|self|self %");
  }
  if (shown.has_samples)
    xh_table_add_columns(table, "samples");
  if (shown.has_modules)
    xh_table_add_columns(table, "<module");
}

static void add_call_columns(xh_table *table, columns shown) {
  xh_table_add_columns(table, shown.has_open ? "calls|open" : "calls");
  xh_table_add_columns(table, shown.has_unwound ? "unwound|total" : "total");
  xh_table_add_columns(table, shown.has_outermost ? "outermost|self" : "self");
  if (shown.has_latencies)
    xh_table_add_columns(table, "min|median|p90|p99|p99.9|max");
}

static void add_thread(xh_table *table, const xh_thread *thread) {
  if (!thread)
    return;
  xh_buffer text;
  xh_put_named_thread(xh_buffer_init(&text), thread, thread->process_id != 0);
  xh_table_cell(table, xh_buffer_text(&text).bytes);
  xh_buffer_deinit(&text);
}

static void add_weight(xh_table *table, const report *account, uint32_t metric, uint64_t weight) {
  const xh_metric *its = XH_AT(xh_metric, account->metrics, metric);
  double whole = (double)account->wholes.items[metric].total;
  xh_table_cell(table, xh_metric_label(account->host, its, (double)weight).text);
  xh_table_cell(table, xh_share_label((double)weight, whole).text);
}

static void add_samples(xh_table *table, const report *account, const row *entry, columns shown) {
  for (uint32_t metric = 0; metric < account->metrics.count; metric++) {
    add_weight(table, account, metric, weights_of(account, entry, metric).total);
    add_weight(table, account, metric, weights_of(account, entry, metric).self);
  }
  if (shown.has_samples)
    xh_table_cell(table, xh_count_label(entry->stats->count).text);
  if (shown.has_modules)
    xh_table_module(table, account->out, account->host, entry->stats->function);
}

static void add_time(xh_table *table, const report *account, uint64_t ticks, bool is_shown) {
  xh_table_cell(table,
                is_shown ? xh_time_label((double)ticks, account->trace->frequency).text : "");
}

static void add_count(xh_table *table, uint64_t count, bool is_shown) {
  xh_table_cell(table, is_shown ? xh_count_label(count).text : "");
}

static void add_calls(xh_table *table, const report *account, const row *entry, columns shown) {
  xh_stats stats = figures_of(entry);
  add_count(table, stats.count, true);
  if (shown.has_open)
    add_count(table, stats.partial_count, entry->has_open_time);
  if (shown.has_unwound)
    add_count(table, stats.unwound_count, stats.unwound_count);
  add_time(table, account, stats.sum, true);
  if (shown.has_outermost)
    add_time(table, account, stats.outermost, stats.outermost != stats.sum);
  add_time(table, account, stats.self, true);
  for (xh_figure figure = XH_FIGURE_MIN; shown.has_latencies && figure <= XH_FIGURE_MAX; figure++)
    add_time(table, account, xh_figure_of(&stats, figure), stats.count);
}

static bool write_finished(const report *account, columns shown) {
  xh_table *table = create_table(account);
  if (account->metrics.count)
    add_sample_columns(table, account, shown);
  else
    add_call_columns(table, shown);
  add_frame_column(table, account);
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    add_thread(table, entry->thread);
    (account->metrics.count ? add_samples : add_calls)(table, account, entry, shown);
    xh_table_cell(table, xh_name_of(account->host, entry->stats->function));
  }
  return xh_table_finish(table, account->out);
}

static bool write_open(const report *account) {
  xh_put(account->out,
         "\nOpen calls, whose start or end is outside the trace or the time window:\n");
  xh_table *table = create_table(account);
  xh_table_add_columns(table, "open|so far");
  add_frame_column(table, account);
  for (size_t i = 0; i < account->open.count; i++) {
    const row *entry = &account->open.items[i];
    add_thread(table, entry->thread);
    add_count(table, entry->stats->partial_count, true);
    add_time(table, account, entry->stats->partial_outermost, true);
    xh_table_cell(table, xh_name_of(account->host, entry->stats->function));
  }
  return xh_table_finish(table, account->out);
}

bool write_table(const report *account) {
  for (uint32_t metric = 0; metric < account->metrics.count; metric++) {
    weights whole = account->wholes.items[metric];
    xh_put_metric_line(account->out, account->host, XH_AT(xh_metric, account->metrics, metric),
                       whole.total, whole.samples);
  }
  xh_put(account->out, account->metrics.count ? "\n" : "");
  columns shown = choose_columns(account);
  if (!write_finished(account, shown))
    return false;
  if (shown.has_open)
    xh_put(account->out, "\nWhere a row has open calls, its total and self time include them.\n");
  return !account->open.count || write_open(account);
}
