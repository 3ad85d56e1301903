// The account for programs: CSV and JSON, with the same fields and times in ticks.
#include "account.h"

#include <inttypes.h>
#include <xhost/formats/fields.h>
#include <xhost/views/columns.h>

typedef struct field {
  const char *key;
  size_t offset; // in xh_stats
  uint32_t needs;
} field;

static const field fields[] = {
    {"count", offsetof(xh_stats, count), 0},
    {"sum", offsetof(xh_stats, sum), 0},
    {"self", offsetof(xh_stats, self), 0},
    {"min", offsetof(xh_stats, min), XH_INPUT_DURATIONS},
    {"median", offsetof(xh_stats, median), XH_INPUT_DURATIONS},
    {"p90", offsetof(xh_stats, p90), XH_INPUT_DURATIONS},
    {"p99", offsetof(xh_stats, p99), XH_INPUT_DURATIONS},
    {"p999", offsetof(xh_stats, p999), XH_INPUT_DURATIONS},
    {"max", offsetof(xh_stats, max), XH_INPUT_DURATIONS},
    {"outermost", offsetof(xh_stats, outermost), 0},
    {"unwound", offsetof(xh_stats, unwound_count), XH_INPUT_DURATIONS},
};
enum { FIELD_COUNT = sizeof fields / sizeof *fields };

static void put_field(const report *account, const xh_stats *stats, field its,
                      const char *unknown) {
  bool is_of_single_calls = its.needs & XH_INPUT_DURATIONS;
  if (its.needs & ~account->trace->contents || (is_of_single_calls && stats->count == 0))
    xh_put(account->out, unknown);
  else
    xh_put_unsigned(account->out, *(const uint64_t *)((const char *)stats + its.offset));
}

static bool find_line(const report *account, const row *entry, xh_source_line *line) {
  *line = (xh_source_line){.size = sizeof *line};
  return xh_symbols(account->host)->source_line(account->host, entry->stats->function, line) ==
         XH_OK;
}

// The columns behind `line`, which only some tables have.
static void put_csv_extras(const report *account, const row *entry) {
  xh_fields extras = {.out = account->out, .is_csv = true, .has_field = true};
  for (uint32_t metric = 0; metric < account->metrics.count; metric++) {
    xh_put_unsigned(xh_field(&extras, "weight"), weights_of(account, entry, metric).total);
    xh_put_unsigned(xh_field(&extras, "self_weight"), weights_of(account, entry, metric).self);
    xh_text_field(&extras, "metric", XH_AT(xh_metric, account->metrics, metric)->name);
    xh_text_field(&extras, "metric_unit", XH_AT(xh_metric, account->metrics, metric)->unit);
    if (metric == 0)
      xh_text_field(&extras, "module", xh_module_label(account->host, entry->stats->function));
  }
  if (entry->thread) {
    xh_text_field(&extras, "process_name", entry->thread->process_name);
    xh_text_field(&extras, "thread_name", entry->thread->name);
  }
  xh_end_fields(&extras);
}

static void put_csv_row(const report *account, const row *entry) {
  xh_output *out = account->out;
  if (entry->thread)
    xh_printf(out, "%" PRId64 ",%" PRId64 ",", entry->thread->process_id, entry->thread->thread_id);
  xh_put_signed(out, entry->id);
  xh_put_char(out, ',');
  xh_put_csv(out, xh_name_of(account->host, entry->stats->function));
  xh_stats figures = figures_of(entry);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    xh_put_char(out, ',');
    put_field(account, &figures, fields[i], "");
  }
  xh_printf(out, ",%" PRIu64 ",", account->trace->frequency);
  xh_source_line line;
  if (find_line(account, entry, &line)) {
    xh_put_csv(out, line.file);
    xh_printf(out, ",%u", line.line);
  } else {
    xh_put_char(out, ',');
  }
  put_csv_extras(account, entry);
}

bool write_csv(const report *account) {
  xh_output *out = account->out;
  xh_put(out, account->per_thread ? "process,thread,id,name" : "id,name");
  for (size_t i = 0; i < FIELD_COUNT; i++)
    xh_printf(out, ",%s", fields[i].key);
  xh_put(out, ",frequency,file,line");
  xh_put(out, account->metrics.count ? ",weight,self_weight,metric,metric_unit,module" : "");
  for (uint32_t nth = 2; nth <= account->metrics.count; nth++)
    xh_printf(out, ",weight_%u,self_weight_%u,metric_%u,metric_unit_%u", nth, nth, nth, nth);
  xh_put(out, account->per_thread ? ",process_name,thread_name\n" : "\n");
  for (size_t i = 0; i < account->finished.count; i++)
    put_csv_row(account, &account->finished.items[i]);
  return true;
}

static void put_text_member(xh_output *out, const char *key, const char *text) {
  xh_printf(out, ", \"%s\": ", key);
  if (text)
    xh_put_json(out, text);
  else
    xh_put(out, "null");
}

static void put_weights(xh_output *out, weights its) {
  xh_printf(out, "\"weight\": %" PRIu64 ", \"self_weight\": %" PRIu64, its.total, its.self);
}

static void put_sample_members(const report *account, const row *entry) {
  xh_output *out = account->out;
  xh_put(out, ", ");
  put_weights(out, weights_of(account, entry, 0));
  put_text_member(out, "module", xh_module_label(account->host, entry->stats->function));
  if (account->metrics.count == 1)
    return;
  for (uint32_t metric = 0; metric < account->metrics.count; metric++) {
    xh_put(out, metric ? ", " : ", \"metrics\": {");
    xh_put_json(out, XH_AT(xh_metric, account->metrics, metric)->name);
    xh_printf(out, ": {\"count\": %" PRIu64 ", ", weights_of(account, entry, metric).samples);
    put_weights(out, weights_of(account, entry, metric));
    xh_put_char(out, '}');
  }
  xh_put_char(out, '}');
}

static void put_finished_members(const report *account, const row *entry) {
  xh_output *out = account->out;
  xh_stats figures = figures_of(entry);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    xh_put(out, ", \"");
    xh_put(out, fields[i].key);
    xh_put(out, "\": ");
    put_field(account, &figures, fields[i], "null");
  }
  xh_source_line line;
  if (find_line(account, entry, &line)) {
    put_text_member(out, "file", line.file);
    xh_printf(out, ", \"line\": %u", line.line);
  } else {
    xh_put(out, ", \"file\": null, \"line\": null");
  }
  if (account->metrics.count)
    put_sample_members(account, entry);
}

static void put_open_members(const report *account, const row *entry) {
  const xh_stats *stats = entry->stats;
  xh_printf(account->out, ", \"count\": %" PRIu64 ", \"sum\": %" PRIu64 ", \"outermost\": %" PRIu64,
            stats->partial_count, stats->partial_sum, stats->partial_outermost);
  if (account->trace->contents & XH_INPUT_DURATIONS)
    xh_printf(account->out, ", \"self\": %" PRIu64, stats->partial_self);
  else
    xh_put(account->out, ", \"self\": null");
}

static void put_json_rows(const report *account, const char *key, const rows *list,
                          void (*put_members)(const report *, const row *)) {
  xh_output *out = account->out;
  xh_printf(out, ",\n  \"%s\": [", key);
  for (size_t i = 0; i < list->count; i++) {
    const row *entry = &list->items[i];
    xh_printf(out, "%s\n    {\"id\": %d, \"name\": ", i ? "," : "", entry->id);
    xh_put_json(out, xh_name_of(account->host, entry->stats->function));
    if (entry->thread) {
      xh_printf(out, ", \"process\": %" PRId64 ", \"thread\": %" PRId64, entry->thread->process_id,
                entry->thread->thread_id);
      put_text_member(out, "process_name", entry->thread->process_name);
      put_text_member(out, "thread_name", entry->thread->name);
    }
    put_members(account, entry);
    xh_put_char(out, '}');
  }
  xh_put(out, list->count ? "\n  ]" : "]");
}

bool write_json(const report *account) {
  xh_output *out = account->out;
  xh_printf(out, "{\n  \"frequency\": %" PRIu64 ",\n  \"unit\": \"%s\",\n  \"metric\": ",
            account->trace->frequency, account->metrics.count ? "samples" : "ticks");
  xh_put_metric_json(out, xh_metric_of(account->host));
  for (uint32_t metric = 0; account->metrics.count > 1 && metric < account->metrics.count;
       metric++) {
    xh_put(out, metric ? ", " : ",\n  \"metrics\": [");
    xh_put_metric_json(out, XH_AT(xh_metric, account->metrics, metric));
  }
  xh_put(out, account->metrics.count > 1 ? "]" : "");
  put_json_rows(account, "functions", &account->finished, put_finished_members);
  put_json_rows(account, "open", &account->open, put_open_members);
  xh_put(out, "\n}\n");
  return true;
}
