// The account plugin: its options, and the notes that some formats have no place for.
#include "account.h"

enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_LLVM_TEXT, FORMAT_LLVM_CSV };
enum { MOST_NOTES = 10 };

typedef struct state {
  uint32_t format;
  uint32_t sort;
  uint32_t reverse;
  uint32_t per_thread;
  uint32_t recursive_only;
  uint64_t top;
  xh_array functions;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f',
     .values = "text|csv|json|llvm-text|llvm-csv", .initial = "text", .help = "what to write"},
    {XH_OPTION("sort", XH_CHOICE, state, sort), .letter = 's',
     .values = XH_FIGURE_WORDS("id") "|name", .initial = "sum",
     .help = "order of the rows: the largest figure first, or ids and names ascending"},
    {XH_OPTION("reverse", XH_FLAG, state, reverse), .letter = 'r', .help = "turn the order round"},
    {XH_OPTION("top", XH_INTEGER, state, top), .letter = 'p', .values = "N",
     .help = "show only the first N rows (of each thread, with --per-thread)"},
    {XH_OPTION("function", XH_TEXT, state, functions), .values = "NAME", .flags = XH_OPTION_REPEATS,
     .help = "show only this function, or those that match this pattern"},
    {XH_OPTION("per-thread", XH_FLAG, state, per_thread),
     .help = "a row for each thread and function"},
    {XH_OPTION("recursive-calls-only", XH_FLAG, state, recursive_only),
     .help = "count only calls that are part of a recursion"},
};

static uint32_t wanted_stats(const state *self) {
  return self->per_thread       ? XH_WANT_THREAD_STATS
         : self->recursive_only ? XH_WANT_RECURSION_STATS
                                : XH_WANT_FUNCTION_STATS;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  const state *self = opaque;
  bool is_llvm = self->format >= FORMAT_LLVM_TEXT;
  if (self->per_thread && self->recursive_only)
    return xh_bad_usage(host, "--per-thread and --recursive-calls-only cannot be combined");
  if (self->per_thread && is_llvm)
    return xh_bad_usage(host, "llvm-xray's layouts have no thread column; use text, csv or json");
  subscription->wants = wanted_stats(self);
  if (xh_trace_of(host)->contents & XH_INPUT_SAMPLED)
    subscription->wants |= tree_behind(wanted_stats(self));
  if (self->recursive_only)
    subscription->needs |= XH_INPUT_DURATIONS;
  if (self->sort != SORT_NAME)
    subscription->needs |= xh_figure_needs(self->sort);
  return XH_OK;
}

static void note_open_calls(const report *account) {
  const xh_host *host = account->host;
  for (size_t i = 0; i < account->open.count && i < MOST_NOTES; i++) {
    const xh_stats *stats = account->open.items[i].stats;
    xh_report(host, XH_NOTE, "%s: %s open, %s so far", xh_name_of(host, stats->function),
              xh_count_label(stats->partial_count).text,
              xh_amount_label(host, stats->partial_outermost).text);
  }
  if (account->open.count > MOST_NOTES)
    xh_report(host, XH_NOTE, "%zu more have open calls; xhost account -f json lists all",
              account->open.count - MOST_NOTES);
}

static void note_unwound_calls(const report *account) {
  size_t seen = 0;
  for (size_t i = 0; i < account->finished.count; i++) {
    const xh_stats *stats = account->finished.items[i].stats;
    if (stats->unwound_count && seen++ < MOST_NOTES)
      xh_report(account->host, XH_NOTE, "%s: %s unwound, and timed to the end of a caller",
                xh_name_of(account->host, stats->function),
                xh_count_label(stats->unwound_count).text);
  }
  if (seen > MOST_NOTES)
    xh_report(account->host, XH_NOTE, "%zu more have unwound calls; xhost account marks all",
              seen - MOST_NOTES);
}

static int32_t write_report(const state *self, const xh_host *host, selection *chosen) {
  static bool (*const writers[])(const report *) = {write_table, write_csv, write_json,
                                                    write_llvm_text, write_llvm_csv};
  report account = {.host = host,
                    .trace = xh_trace_of(host),
                    .out = xh_primary_output(host),
                    .per_thread = self->per_thread};
  bool is_written = collect_rows(&account, chosen) && writers[self->format](&account);
  if (account.open.count && !(account.trace->contents & XH_INPUT_DURATIONS))
    xh_report(host, XH_NOTE, "from totals by call path, self times include those of open calls");
  if (self->format != FORMAT_TEXT && self->format != FORMAT_JSON)
    note_open_calls(&account);
  if (self->format >= FORMAT_LLVM_TEXT)
    note_unwound_calls(&account);
  report_deinit(&account);
  return is_written ? XH_OK : xh_out_of_memory(host);
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  selection chosen = {.which = wanted_stats(self),
                      .sort = self->sort,
                      .reverses = self->reverse,
                      .top = self->top,
                      .functions = {.host = host, .option = "function", .names = self->functions}};
  int32_t status = xh_check_wanted(&chosen.functions);
  if (status == XH_OK)
    status = write_report(self, host, &chosen);
  xh_wanted_deinit(&chosen.functions);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("account", state, "calls, time and latency percentiles by function"),
    .topic = XH_TOPIC_COST,
    .description = "Percentiles are exact. Calls that are still open at the end are listed apart, "
                   "and count in no figure. For samples, it gives self and total weights, "
                   "in each metric that --metric names.",
    .extensions = "txt|csv|json|txt|csv",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_FUNCTION_STATS,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
