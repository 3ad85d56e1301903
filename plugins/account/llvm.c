// The account in the two layouts of llvm-xray.
#include "account.h"

#include <inttypes.h>
#include <stdio.h>

static void put_location(xh_output *out, const xh_host *host, uint32_t function) {
  xh_source_line line = {.size = sizeof line};
  if (xh_symbols(host)->source_line(host, function, &line) == XH_OK) {
    const char *slash = strrchr(line.file, '/');
    xh_put_plain(out, slash ? slash + 1 : line.file);
    xh_printf(out, ":%u:%u", line.line, line.column);
  } else {
    xh_put(out, xh_function_of(host, function)->module ? "<invalid>:0:0" : "(unknown)");
  }
}

// Empty if the input cannot give it.
static xh_label seconds(const report *account, const row *entry, xh_figure figure, bool is_csv) {
  xh_label label = {{0}};
  if (!(xh_figure_needs(figure) & ~account->trace->contents))
    snprintf(label.text, sizeof label.text, is_csv ? "%e" : "%f",
             xh_figure_in_seconds(account->host, entry->stats, figure));
  return label;
}

static void put_figures(const report *account, const row *entry, bool is_csv) {
  static const xh_figure columns[] = {XH_FIGURE_MIN, XH_FIGURE_MEDIAN, XH_FIGURE_P90,
                                      XH_FIGURE_P99, XH_FIGURE_MAX,    XH_FIGURE_SUM};
  static const char *const before[] = {" [", ", ", ", ", ", ", ", ", "] "};
  xh_printf(account->out, is_csv ? "%d,%" PRIu64 : "%9d %10" PRIu64, entry->id,
            entry->stats->count);
  for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
    xh_label figure = seconds(account, entry, columns[i], is_csv);
    if (is_csv)
      xh_printf(account->out, ",%s", figure.text);
    else
      xh_printf(account->out, "%s%9s", before[i], *figure.text ? figure.text : "-");
  }
  xh_put(account->out, is_csv ? "," : "  ");
}

bool write_llvm_text(const report *account) {
  xh_output *out = account->out;
  xh_printf(out, "Functions with latencies: %zu\n", account->finished_count);
  xh_printf(out, "%9s %10s [%9s, %9s, %9s, %9s, %9s] %9s  %-12s\n", "funcid", "count", "min", "med",
            "90p", "99p", "max", "sum", "function");
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    put_figures(account, entry, false);
    put_location(out, account->host, entry->stats->function);
    xh_put(out, ": ");
    xh_put_plain(out, xh_name_of(account->host, entry->stats->function));
    xh_put_char(out, '\n');
  }
  return true;
}

bool write_llvm_csv(const report *account) {
  xh_output *out = account->out;
  xh_buffer location;
  xh_buffer_init(&location);
  xh_put(out, "funcid,count,min,median,90%ile,99%ile,max,sum,debug,function\n");
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    uint32_t function = entry->stats->function;
    put_figures(account, entry, true);
    xh_buffer_clear(&location);
    put_location(&location.output, account->host, function);
    xh_put_csv(out, xh_buffer_text(&location).bytes);
    xh_put_char(out, ',');
    // Scripts match "@(41caa0)" as it is, and it holds nothing that a user wrote.
    if (xh_function_of(account->host, function)->symbol)
      xh_put_csv(out, xh_name_of(account->host, function));
    else
      xh_printf(out, "\"%s\"", xh_name_of(account->host, function));
    xh_put_char(out, '\n');
  }
  bool is_whole = !(location.output.flags & XH_OUTPUT_BROKEN);
  xh_buffer_deinit(&location);
  return is_whole;
}
