// The account as a table for people. A column that would say nothing is left out.
#include "account.h"

#include <xhost/kit/table.h>

typedef struct columns {
  bool is_sampled;
  bool has_latencies;
  bool has_outermost;
  bool has_unwound;
} columns;

static columns choose_columns(const report *account) {
  columns shown = {.is_sampled = account->trace->contents & XH_INPUT_SAMPLED,
                   .has_latencies = account->trace->contents & XH_INPUT_DURATIONS};
  for (size_t i = 0; i < account->finished.count; i++) {
    const xh_stats *stats = account->finished.items[i].stats;
    shown.has_outermost |= stats->outermost != stats->sum;
    shown.has_unwound |= stats->unwound_count != 0;
  }
  return shown;
}

static xh_table *create_table(const report *account, const char *figures) {
  xh_buffer headings;
  xh_printf(xh_buffer_init(&headings), "%s%s|<function", account->per_thread ? "thread|" : "",
            figures);
  xh_table *table = xh_table_create(xh_buffer_text(&headings).bytes);
  xh_buffer_deinit(&headings);
  return table;
}

static xh_table *create_figure_table(const report *account, columns shown) {
  if (shown.is_sampled)
    return create_table(account, "total|total %|self|self %");
  xh_buffer figures;
  xh_printf(xh_buffer_init(&figures), "calls%s|total%s|self%s", shown.has_unwound ? "|unwound" : "",
            shown.has_outermost ? "|outermost" : "",
            shown.has_latencies ? "|min|median|p90|p99|p99.9|max" : "");
  xh_table *table = create_table(account, xh_buffer_text(&figures).bytes);
  xh_buffer_deinit(&figures);
  return table;
}

static void add_thread(xh_table *table, const xh_thread *thread) {
  if (thread)
    xh_table_cell(table, xh_thread_label(thread, thread->process_id != 0).text);
}

static void add_samples(xh_table *table, const report *account, uint64_t samples) {
  xh_table_cell(table, xh_count_label(samples).text);
  xh_table_cell(table, xh_share_label((double)samples, (double)account->self_sum).text);
}

static void add_time(xh_table *table, const report *account, uint64_t ticks) {
  xh_table_cell(table, xh_time_label((double)ticks, account->trace->frequency).text);
}

static void add_calls(xh_table *table, const report *account, const xh_stats *stats,
                      columns shown) {
  xh_table_cell(table, xh_count_label(stats->count).text);
  if (shown.has_unwound)
    xh_table_cell(table, stats->unwound_count ? xh_count_label(stats->unwound_count).text : "");
  add_time(table, account, stats->sum);
  if (shown.has_outermost && stats->outermost != stats->sum)
    add_time(table, account, stats->outermost);
  else if (shown.has_outermost)
    xh_table_cell(table, "");
  add_time(table, account, stats->self);
  for (xh_figure figure = XH_FIGURE_MIN; shown.has_latencies && figure <= XH_FIGURE_MAX; figure++)
    add_time(table, account, xh_figure_of(stats, figure));
}

static bool write_finished(const report *account) {
  columns shown = choose_columns(account);
  xh_table *table = create_figure_table(account, shown);
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    add_thread(table, entry->thread);
    if (shown.is_sampled) {
      add_samples(table, account, entry->stats->sum);
      add_samples(table, account, entry->stats->self);
    } else {
      add_calls(table, account, entry->stats, shown);
    }
    xh_table_cell(table, xh_name_of(account->host, entry->stats->function));
  }
  return xh_table_finish(table, account->out);
}

static bool write_open(const report *account) {
  xh_put(account->out,
         "\nOpen calls, whose start or end is outside the trace or the time window:\n");
  xh_table *table = create_table(account, "open|so far");
  for (size_t i = 0; i < account->open.count; i++) {
    const row *entry = &account->open.items[i];
    add_thread(table, entry->thread);
    xh_table_cell(table, xh_count_label(entry->stats->partial_count).text);
    add_time(table, account, entry->stats->partial_sum);
    xh_table_cell(table, xh_name_of(account->host, entry->stats->function));
  }
  return xh_table_finish(table, account->out);
}

bool write_table(const report *account) {
  return write_finished(account) && (!account->open.count || write_open(account));
}
