// The info plugin: what is in the inputs, and which repairs they needed.
#include <inttypes.h>
#include <xhost/xhost.h>

enum { FORMAT_TEXT, FORMAT_JSON };

typedef struct state {
  uint32_t format;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json",
     .initial = "text", .help = "what to write"},
};

static bool has_calls(const xh_trace *trace) { return trace->contents & XH_INPUT_RECORDS; }

static bool has_times(const xh_trace *trace) { return trace->last_time != 0; }

static const char *common_format(const xh_trace *trace) {
  const char *format = XH_AT(xh_input, trace->inputs, 0)->format;
  XH_EACH (xh_input, input, trace->inputs)
    if (strcmp(input->format, format) != 0)
      return "mixed";
  return format;
}

static void put_line(xh_output *out, const char *key, const char *value) {
  enum { KEY_WIDTH = 14 };
  xh_put_plain(out, key);
  xh_put_repeated(out, ' ', strlen(key) < KEY_WIDTH ? KEY_WIDTH - strlen(key) : 1);
  xh_put_plain(out, value);
  xh_put_char(out, '\n');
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

static void write_text(xh_output *out, const xh_host *host, const xh_trace *trace) {
  XH_EACH (xh_input, input, trace->inputs)
    put_input(out, input);
  if (trace->records)
    put_line(out, "records", xh_count_label(trace->records).text);
  if (trace->samples)
    put_line(out, "samples", xh_count_label(trace->samples).text);
  if (has_calls(trace) || trace->calls)
    put_line(out, "calls", xh_count_label(trace->calls).text);
  put_line(out, "threads", xh_count_label(xh_traces(host)->thread_count(host)).text);
  if (has_times(trace))
    put_line(out, "duration",
             xh_time_label((double)(trace->last_time - trace->first_time), trace->frequency).text);
  put_modules(out, host);
  put_repairs(out, trace);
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
  xh_put(out, "}}");
}

static void put_json_number(xh_output *out, const char *key, uint64_t number, bool is_known) {
  if (is_known)
    xh_printf(out, "  \"%s\": %" PRIu64 ",\n", key, number);
  else
    xh_printf(out, "  \"%s\": null,\n", key);
}

static void write_json(xh_output *out, const xh_host *host, const xh_trace *trace) {
  xh_put(out, "{\n  \"format\": ");
  xh_put_json(out, common_format(trace));
  xh_put(out, ",\n");
  put_json_number(out, "frequency", trace->frequency, true);
  put_json_number(out, "records", trace->records, true);
  put_json_number(out, "samples", trace->samples, true);
  put_json_number(out, "calls", trace->calls, has_calls(trace) || trace->calls);
  put_json_number(out, "threads", xh_traces(host)->thread_count(host), true);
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
  xh_put(out, "\n  ]\n}\n");
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  if (self->format == FORMAT_JSON)
    write_json(xh_primary_output(host), host, xh_trace_of(host));
  else
    write_text(xh_primary_output(host), host, xh_trace_of(host));
  return XH_OK;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("info", state, "what is in an input, and which repairs it needed"),
    .extensions = "txt|json",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_REPAIRS,
    .finish = finish,
};

XH_EXPORT(plugin)
