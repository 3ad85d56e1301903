// The facts for people.
#include "info.h"

#include <xhost/views/columns.h>

enum { MOST_THREADS = 100 };

static void put_line(xh_output *out, const char *key, const char *value) {
  enum { KEY_WIDTH = 14 };
  xh_put_plain(out, key);
  xh_put_repeated(out, ' ', strlen(key) < KEY_WIDTH ? KEY_WIDTH - strlen(key) : 1);
  xh_put_plain(out, value);
  xh_put_char(out, '\n');
}

static void put_metrics_and_keys(xh_output *out, const xh_input *input) {
  const xh_metric *metric;
  for (uint32_t i = 0; (metric = metric_at(input, i)); i++) {
    xh_put(out, i ? ", " : "metrics       ");
    xh_put_plain(out, metric->name);
    if (i < input->metrics.count && strcmp(metric->unit, XH_UNIT_COUNT) != 0) {
      xh_put(out, " (");
      xh_put_plain(out, metric->unit);
      xh_put_char(out, ')');
    }
  }
  xh_put(out, "\nkeys          ");
  const char *separator = "";
  for (xh_key key = 0; key < XH_KEY_LIMIT; key++)
    if (xh_input_has_key(input, key)) {
      xh_printf(out, "%s%s", separator, xh_key_name(key));
      separator = ", ";
    }
  xh_put(out, *separator ? "\n" : "none\n");
}

static void put_threads(xh_output *out, const thread_list *threads) {
  put_line(out, "threads", xh_count_label(threads->count).text);
  for (size_t i = 0; i < threads->count && i < MOST_THREADS; i++) {
    xh_buffer text;
    xh_put_named_thread(xh_buffer_init(&text), threads->items[i],
                        threads->items[i]->process_id != 0);
    put_line(out, "thread", xh_buffer_text(&text).bytes);
    xh_buffer_deinit(&text);
  }
  if (threads->count > MOST_THREADS)
    xh_printf(out, "              and %s more; -f json lists all\n",
              xh_count_label(threads->count - MOST_THREADS).text);
}

static void put_input(xh_output *out, const xh_input *input) {
  put_line(out, "input", input->path);
  put_line(out, "format", input->format);
  XH_EACH (xh_fact, fact, input->facts)
    put_line(out, fact->key, fact->value);
  if (input->frequency)
    xh_printf(out, "clock         %s Hz\n", xh_count_label(input->frequency).text);
  else if (!(input->contents & XH_INPUT_SAMPLED))
    put_line(out, "clock", "unknown; --frequency gives it");
  put_metrics_and_keys(out, input);
  xh_put_char(out, '\n');
}

static void put_modules(xh_output *out, const xh_host *host) {
  const xh_symbols_service *symbols = xh_symbols(host);
  for (uint32_t index = 1; index < symbols->module_limit(host); index++) {
    const xh_module *module = symbols->module(host, index);
    if (!(module->flags & XH_MODULE_RECORDED))
      continue;
    xh_put(out, "binary        ");
    xh_put_plain(out, module->path);
    if (module->build_id) {
      xh_put(out, ", build id ");
      xh_put_plain(out, module->build_id);
    }
    xh_put(out, module->flags & XH_MODULE_READABLE ? "\n" : " (not at hand)\n");
  }
}

static void put_repairs(xh_output *out, const xh_trace *trace) {
  if (!trace->repairs.count)
    put_line(out, "repairs", "none");
  XH_EACH (xh_repair, repair, trace->repairs) {
    xh_put(out, "repair        ");
    xh_put_plain(out, repair->description);
    xh_printf(out, ": %s", xh_count_label(repair->count).text);
    if (repair->first_input < trace->inputs.count && repair->first_place != UINT64_MAX) {
      const xh_input *input = XH_AT(xh_input, trace->inputs, repair->first_input);
      xh_printf(out, ", first at %s of ", xh_place_label(input, repair->first_place).text);
      xh_put_plain(out, input->path);
    }
    xh_put_char(out, '\n');
  }
}

void write_text(xh_output *out, const xh_host *host, const thread_list *threads) {
  const xh_trace *trace = xh_trace_of(host);
  XH_EACH (xh_input, input, trace->inputs)
    put_input(out, input);
  if (trace->records)
    put_line(out, "records", xh_count_label(trace->records).text);
  if (trace->samples)
    put_line(out, "samples", xh_count_label(trace->samples).text);
  if (trace->contents & XH_INPUT_SAMPLED)
    put_line(out, "metric", xh_metric_of(host)->name);
  if (has_calls(trace) || trace->calls)
    put_line(out, "calls", xh_count_label(trace->calls).text);
  put_threads(out, threads);
  if (has_times(trace))
    put_line(out, "duration",
             xh_time_label((double)(trace->last_time - trace->first_time), trace->frequency).text);
  put_modules(out, host);
  put_repairs(out, trace);
}
