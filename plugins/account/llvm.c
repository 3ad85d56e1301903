// The account in the two layouts of llvm-xray.
#include "account.h"

#include <inttypes.h>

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

static double seconds(const report *account, const row *entry, xh_figure figure) {
  return xh_figure_in_seconds(account->host, entry->stats, figure);
}

#define FIGURES(account, entry)                                                                    \
  (entry)->id, (entry)->stats->count, seconds(account, entry, XH_FIGURE_MIN),                      \
      seconds(account, entry, XH_FIGURE_MEDIAN), seconds(account, entry, XH_FIGURE_P90),           \
      seconds(account, entry, XH_FIGURE_P99), seconds(account, entry, XH_FIGURE_MAX),              \
      seconds(account, entry, XH_FIGURE_SUM)

bool write_llvm_text(const report *account) {
  xh_output *out = account->out;
  xh_printf(out, "Functions with latencies: %zu\n", account->finished_count);
  xh_printf(out, "%9s %10s [%9s, %9s, %9s, %9s, %9s] %9s  %-12s\n", "funcid", "count", "min", "med",
            "90p", "99p", "max", "sum", "function");
  for (size_t i = 0; i < account->finished.count; i++) {
    const row *entry = &account->finished.items[i];
    xh_printf(out, "%9d %10" PRIu64 " [%9.6f, %9.6f, %9.6f, %9.6f, %9.6f] %9.6f  ",
              FIGURES(account, entry));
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
    xh_printf(out, "%d,%" PRIu64 ",%e,%e,%e,%e,%e,%e,", FIGURES(account, entry));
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
