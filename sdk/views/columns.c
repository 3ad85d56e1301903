#include <stdio.h>
#include <strings.h>
#include <xhost/kit/names.h>
#include <xhost/views/columns.h>
#include <xhost/xhost.h>

enum { MODULE_WIDTH = 18, LONGEST_FILE_NAME = 255 };

void xh_put_metric_line(xh_output *out, const xh_host *host, const xh_metric *metric,
                        uint64_t weight, uint64_t samples) {
  xh_put(out, "Metric: ");
  xh_put_plain(out, metric->name);
  xh_printf(out, ", %s", xh_metric_label(host, metric, (double)weight).text);
  if (metric->flags & XH_METRIC_SAMPLES)
    xh_put(out, " in all\n");
  else
    xh_printf(out, " in %s sample%s\n", xh_count_label(samples).text, samples == 1 ? "" : "s");
}

void xh_put_metric_json(xh_output *out, const xh_metric *metric) {
  xh_put(out, "{\"name\": ");
  xh_put_json(out, metric->name);
  xh_put(out, ", \"unit\": ");
  xh_put_json(out, metric->unit);
  xh_put_char(out, '}');
}

// As in "command, module". Empty without --by.
static void put_keys(xh_output *out, const xh_host *host) {
  const char *separator = "";
  XH_EACH (xh_fact, choice, xh_trace_of(host)->choices) {
    if (strcmp(choice->key, "by") != 0)
      continue;
    for (const char *at = choice->value; *(at += strspn(at, ", ")); separator = ", ") {
      size_t length = strcspn(at, ",");
      xh_printf(out, "%s%.*s", separator, (int)length, at);
      at += length;
    }
  }
}

xh_label xh_frame_heading(const xh_host *host) {
  xh_buffer buffer;
  put_keys(xh_buffer_init(&buffer), host);
  xh_text keys = xh_buffer_text(&buffer);
  xh_label label = {"function"};
  if (keys.size)
    snprintf(label.text, sizeof label.text, "%s",
             keys.size < sizeof label.text ? keys.bytes : "frame");
  xh_buffer_deinit(&buffer);
  return label;
}

// Whether frames are functions, or parts of them, and do not have their module in their name.
static bool are_frames_in_modules(const xh_host *host) {
  xh_buffer buffer;
  xh_output *out = xh_buffer_init(&buffer);
  xh_put_char(out, ' ');
  put_keys(out, host);
  const char *keys = xh_buffer_text(&buffer).bytes;
  bool are_in = !keys[1] || (strcasestr(keys, " function") && !strcasestr(keys, " module"));
  xh_buffer_deinit(&buffer);
  return are_in;
}

const char *xh_module_label(const xh_host *host, uint32_t function) {
  const xh_function *facts = xh_function_of(host, function);
  if (facts->flags & XH_FUNCTION_IN_SEVERAL_MODULES)
    return "[several]";
  // A part of such a function may lie in any of them.
  if (!facts->module || xh_function_of(host, facts->base)->flags & XH_FUNCTION_IN_SEVERAL_MODULES)
    return NULL;
  return xh_symbols(host)->module(host, facts->module)->name;
}

bool xh_shows_modules(const xh_host *host) {
  if (!(xh_trace_of(host)->contents & XH_INPUT_SAMPLED) || !are_frames_in_modules(host))
    return false;
  for (uint32_t function = xh_symbols(host)->function_limit(host); function > 1;)
    if (xh_function_of(host, --function)->module)
      return true;
  return false;
}

void xh_table_module(xh_table *table, const xh_output *out, const xh_host *host,
                     uint32_t function) {
  const char *module = xh_module_label(host, function);
  xh_buffer cell;
  xh_put_truncated(xh_buffer_init(&cell), xh_put, module ? module : "",
                   out->columns ? MODULE_WIDTH : LONGEST_FILE_NAME);
  xh_table_cell(table, xh_buffer_text(&cell).bytes);
  xh_buffer_deinit(&cell);
}

void xh_put_named_thread(xh_output *out, const xh_thread *thread, bool with_process) {
  const char *name = thread->name ? thread->name : thread->process_name;
  xh_put(out, xh_thread_label(thread, with_process).text);
  if (name && thread->process_name && strcmp(name, thread->process_name) != 0)
    xh_printf(out, " (%s: %s)", thread->process_name, name);
  else if (name)
    xh_printf(out, " (%s)", name);
}
