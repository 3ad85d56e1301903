// What was read, and what had to be repaired.
#include "parts.h"

#include <inttypes.h>
#include <xhost/views/titles.h>

enum { MOST_INPUTS = 100 };

static void put_file_name(xh_output *out, const char *path) {
  xh_buffer copy;
  xh_text name = xh_file_name(path);
  xh_put_bytes(xh_buffer_init(&copy), name.bytes, name.size);
  xh_put_script_json(out, xh_buffer_text(&copy).bytes);
  xh_buffer_deinit(&copy);
}

static void put_input(xh_output *out, const xh_input *input) {
  xh_put(out, "{\"name\":");
  put_file_name(out, input->path);
  xh_put(out, ",\"format\":");
  xh_put_script_json(out, input->format);
  // Other facts name the machine and its folders.
  if (xh_fact_of(input, "event")) {
    xh_put(out, ",\"event\":");
    xh_put_script_json(out, xh_fact_of(input, "event"));
  }
  xh_printf(out, ",\"records\":%" PRIu64 ",\"samples\":%" PRIu64 ",\"frequency\":%" PRIu64 "}",
            input->records, input->samples, input->frequency);
}

static void put_repair(xh_output *out, const xh_trace *trace, const xh_repair *repair) {
  xh_printf(out, "{\"count\":%" PRIu64 ",\"description\":", repair->count);
  xh_put_script_json(out, repair->description);
  if (repair->first_input < trace->inputs.count) {
    const xh_input *input = XH_AT(xh_input, trace->inputs, repair->first_input);
    xh_put(out, ",\"input\":");
    put_file_name(out, input->path);
    xh_put(out, input->traits & XH_FORMAT_COMPRESSED ? ",\"isPacked\":true" : "");
    if (repair->first_place != UINT64_MAX)
      xh_printf(out, ",\"place\":\"%s\"", xh_place_label(input, repair->first_place).text);
  }
  xh_put_char(out, '}');
}

static bool is_filtered(const xh_trace *trace) {
  static const char *const keeping_all[] = {"by", "inline", "metric", "event", "frequency"};
  XH_EACH (xh_fact, choice, trace->choices) {
    bool keeps_all = false;
    for (size_t i = 0; i < sizeof keeping_all / sizeof *keeping_all; i++)
      keeps_all |= strcmp(choice->key, keeping_all[i]) == 0;
    if (!keeps_all)
      return true;
  }
  return false;
}

void xh_page_put_health(xh_output *out, const xh_host *host) {
  const xh_trace *trace = xh_trace_of(host);
  xh_printf(out, "{\"isFiltered\":%s,\"frequency\":%" PRIu64, is_filtered(trace) ? "true" : "false",
            trace->frequency);
  xh_printf(out, ",\"span\":%" PRIu64 ",\"inputCount\":%u,\"inputs\":[",
            trace->last_time > trace->first_time ? trace->last_time - trace->first_time : 0,
            trace->inputs.count);
  for (size_t i = 0; i < trace->inputs.count && i < MOST_INPUTS; i++) {
    xh_put(out, i ? "," : "");
    put_input(out, XH_AT(xh_input, trace->inputs, i));
  }
  xh_put(out, "],\"repairs\":[");
  for (size_t i = 0; i < trace->repairs.count; i++) {
    xh_put(out, i ? "," : "");
    put_repair(out, trace, XH_AT(xh_repair, trace->repairs, i));
  }
  xh_put(out, "]}");
}
