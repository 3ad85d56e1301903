// The facts for programs.
#include "info.h"

#include <inttypes.h>
#include <xhost/formats/fields.h>
#include <xhost/views/columns.h>

static const char *common_format(const xh_trace *trace) {
  const char *format = XH_AT(xh_input, trace->inputs, 0)->format;
  XH_EACH (xh_input, input, trace->inputs)
    if (strcmp(input->format, format) != 0)
      return "mixed";
  return format;
}

static void put_json_input(xh_output *out, const xh_input *input) {
  xh_put(out, "\n    {\"path\": ");
  xh_put_json(out, input->path);
  xh_put(out, ", \"format\": ");
  xh_put_json(out, input->format);
  xh_printf(out, ", \"frequency\": %" PRIu64 ", \"records\": %" PRIu64 ", \"samples\": %" PRIu64,
            input->frequency, input->records, input->samples);
  xh_put(out, ", \"facts\": {");
  XH_EACH (xh_fact, fact, input->facts) {
    xh_put(out, fact == input->facts.items ? "" : ", ");
    xh_put_json(out, fact->key);
    xh_put(out, ": ");
    xh_put_json(out, fact->value);
  }
  const xh_metric *metric;
  for (uint32_t i = 0; (metric = metric_at(input, i)); i++) {
    xh_put(out, i ? ", " : "}, \"metrics\": [");
    xh_put_metric_json(out, metric);
  }
  xh_put(out, "], \"keys\": [");
  const char *separator = "";
  for (xh_key key = 0; key < XH_KEY_LIMIT; key++)
    if (xh_input_has_key(input, key)) {
      xh_printf(out, "%s\"%s\"", separator, xh_key_name(key));
      separator = ", ";
    }
  xh_put(out, "]}");
}

static void put_json_threads(xh_output *out, const thread_list *threads) {
  xh_fields fields = {.out = out};
  for (size_t i = 0; i < threads->count; i++) {
    const xh_thread *thread = threads->items[i];
    xh_put(out, i ? ",\n    " : "\n    ");
    xh_put_signed(xh_field(&fields, "process"), thread->process_id);
    xh_put_signed(xh_field(&fields, "thread"), thread->thread_id);
    xh_text_field(&fields, "process_name", thread->process_name);
    xh_text_field(&fields, "name", thread->name);
    xh_end_fields(&fields);
  }
}

static void put_json_number(xh_output *out, const char *key, uint64_t number, bool is_known) {
  if (is_known)
    xh_printf(out, "  \"%s\": %" PRIu64 ",\n", key, number);
  else
    xh_printf(out, "  \"%s\": null,\n", key);
}

void write_json(xh_output *out, const xh_host *host, const thread_list *threads) {
  const xh_trace *trace = xh_trace_of(host);
  xh_put(out, "{\n  \"format\": ");
  xh_put_json(out, common_format(trace));
  xh_put(out, ",\n  \"metric\": ");
  xh_put_metric_json(out, xh_metric_of(host));
  xh_put(out, ",\n");
  put_json_number(out, "frequency", trace->frequency, true);
  put_json_number(out, "records", trace->records, true);
  put_json_number(out, "samples", trace->samples, true);
  put_json_number(out, "calls", trace->calls, has_calls(trace) || trace->calls);
  put_json_number(out, "threads", threads->count, true);
  put_json_number(out, "first_time", trace->first_time, has_times(trace));
  put_json_number(out, "last_time", trace->last_time, has_times(trace));
  xh_put(out, "  \"repairs\": {");
  XH_EACH (xh_repair, repair, trace->repairs) {
    xh_put(out, repair == trace->repairs.items ? "" : ", ");
    xh_put_json(out, repair->name);
    xh_printf(out, ": %" PRIu64, repair->count);
  }
  xh_put(out, "},\n  \"inputs\": [");
  XH_EACH (xh_input, input, trace->inputs) {
    xh_put(out, input == trace->inputs.items ? "" : ",");
    put_json_input(out, input);
  }
  xh_put(out, "\n  ],\n  \"thread_list\": [");
  put_json_threads(out, threads);
  xh_put(out, "\n  ]\n}\n");
}
