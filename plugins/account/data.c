// The account for programs: CSV and JSON, with the same fields and times in ticks.
#include "account.h"

#include <inttypes.h>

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

static void put_field(const report *account, const row *entry, field its, const char *unknown) {
  if (its.needs & ~account->trace->contents)
    xh_put(account->out, unknown);
  else
    xh_put_unsigned(account->out, *(const uint64_t *)((const char *)entry->stats + its.offset));
}

static bool find_line(const report *account, const row *entry, xh_source_line *line) {
  *line = (xh_source_line){.size = sizeof *line};
  return xh_symbols(account->host)->source_line(account->host, entry->stats->function, line) ==
         XH_OK;
}

static void put_csv_row(const report *account, const row *entry) {
  xh_output *out = account->out;
  if (entry->thread)
    xh_printf(out, "%" PRId64 ",%" PRId64 ",", entry->thread->process_id, entry->thread->thread_id);
  xh_put_signed(out, entry->id);
  xh_put_char(out, ',');
  xh_put_csv(out, xh_name_of(account->host, entry->stats->function));
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    xh_put_char(out, ',');
    put_field(account, entry, fields[i], "");
  }
  xh_printf(out, ",%" PRIu64 ",", account->trace->frequency);
  xh_source_line line;
  if (find_line(account, entry, &line)) {
    xh_put_csv(out, line.file);
    xh_printf(out, ",%u\n", line.line);
  } else {
    xh_put(out, ",\n");
  }
}

bool write_csv(const report *account) {
  xh_put(account->out, account->per_thread ? "process,thread,id,name" : "id,name");
  for (size_t i = 0; i < FIELD_COUNT; i++)
    xh_printf(account->out, ",%s", fields[i].key);
  xh_put(account->out, ",frequency,file,line\n");
  for (size_t i = 0; i < account->finished.count; i++)
    put_csv_row(account, &account->finished.items[i]);
  return true;
}

static void put_finished_members(const report *account, const row *entry) {
  xh_output *out = account->out;
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    xh_put(out, ", \"");
    xh_put(out, fields[i].key);
    xh_put(out, "\": ");
    put_field(account, entry, fields[i], "null");
  }
  xh_source_line line;
  if (find_line(account, entry, &line)) {
    xh_put(out, ", \"file\": ");
    xh_put_json(out, line.file);
    xh_printf(out, ", \"line\": %u", line.line);
  } else {
    xh_put(out, ", \"file\": null, \"line\": null");
  }
}

static void put_open_members(const report *account, const row *entry) {
  xh_printf(account->out, ", \"count\": %" PRIu64 ", \"sum\": %" PRIu64,
            entry->stats->partial_count, entry->stats->partial_sum);
}

static void put_json_rows(const report *account, const char *key, const rows *list,
                          void (*put_members)(const report *, const row *)) {
  xh_output *out = account->out;
  xh_printf(out, ",\n  \"%s\": [", key);
  for (size_t i = 0; i < list->count; i++) {
    const row *entry = &list->items[i];
    xh_printf(out, "%s\n    {\"id\": %d, \"name\": ", i ? "," : "", entry->id);
    xh_put_json(out, xh_name_of(account->host, entry->stats->function));
    if (entry->thread)
      xh_printf(out, ", \"process\": %" PRId64 ", \"thread\": %" PRId64, entry->thread->process_id,
                entry->thread->thread_id);
    put_members(account, entry);
    xh_put_char(out, '}');
  }
  xh_put(out, list->count ? "\n  ]" : "]");
}

bool write_json(const report *account) {
  xh_printf(account->out, "{\n  \"frequency\": %" PRIu64 ",\n  \"unit\": \"%s\"",
            account->trace->frequency,
            account->trace->contents & XH_INPUT_SAMPLED ? "samples" : "ticks");
  put_json_rows(account, "functions", &account->finished, put_finished_members);
  put_json_rows(account, "open", &account->open, put_open_members);
  xh_put(account->out, "\n}\n");
  return true;
}
