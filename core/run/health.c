#include "run/health.h"

#include "base/message.h"

#include <inttypes.h>
#include <xhost/kit/names.h>

enum { NAME_WIDTH = 60 };

void warn_of_empty_window(const xh_trace *trace, time_window window) {
  if (window.from > trace->last_time || window.to < trace->first_time)
    message(XH_WARNING,
            "--from and --to keep nothing: the trace lasts %s, from timestamp %" PRIu64
            " to %" PRIu64 ". A time with a unit, such as 5ms, counts from its start",
            xh_time_label((double)(trace->last_time - trace->first_time), trace->frequency).text,
            trace->first_time, trace->last_time);
}

void summarise_notes(const input_set *set) {
  if (set->noting_inputs > MOST_NOTING_INPUTS)
    message(XH_NOTE, "other inputs have notes too (%s); name one alone to see its own",
            xh_count_label(set->noting_inputs - MOST_NOTING_INPUTS).text);
}

static const char *event_of(const xh_input *input) { return xh_fact_of(input, "event"); }

void warn_of_mixed_events(const xh_trace *trace) {
  const xh_input *first = NULL;
  XH_EACH (xh_input, input, trace->inputs) {
    if (!event_of(input))
      continue;
    first = first ? first : input;
    if (strcmp(event_of(first), event_of(input)) != 0) {
      message(XH_WARNING, "adding up samples of different events: %s has %s, and %s has %s",
              input_name(first->path), event_of(first), input_name(input->path), event_of(input));
      return;
    }
  }
}

static void list_repairs(xh_output *out, const input_set *set) {
  const char *separator = "";
  XH_EACH (xh_repair, repair, set->trace.repairs) {
    const xh_input *input = &set->inputs[repair->first_input];
    xh_printf(out, "%s%s (%s", separator, repair->description, xh_count_label(repair->count).text);
    if (repair->first_place != XH_NO_PLACE)
      xh_printf(out, ", %s%s%s%s", repair->count > 1 ? "from " : "at ",
                xh_place_label(input, repair->first_place).text,
                set->trace.inputs.count > 1 ? " of " : "",
                set->trace.inputs.count > 1 ? input_name(input->path) : "");
    xh_put_char(out, ')');
    separator = "; ";
  }
}

static void list_open_calls(xh_output *out, const input_set *set, const struct pairer *pairer) {
  for (size_t i = 0; i < pairer->open_call_count; i++) {
    const xh_call *call = &pairer->first_open_calls[i];
    xh_put(out, i ? ", " : "");
    xh_put_fitted(out, symbols_name(set->symbols, call->function), NAME_WIDTH);
    xh_printf(out, " (%s so far)",
              xh_time_label((double)call->duration, set->inputs[0].frequency).text);
  }
  xh_put(out, pairer->has_more_open_calls ? ", ..." : "");
}

void summarise_repairs(const input_set *set, const struct pairer *pairer) {
  if (set->trace.repairs.count == 0)
    return;
  bool has_one_input = set->trace.inputs.count == 1;
  xh_buffer text;
  list_repairs(xh_buffer_init(&text), set);
  message(XH_WARNING, "%s needed repairs: %s",
          has_one_input ? input_name(set->inputs[0].path) : "the inputs",
          xh_buffer_text(&text).bytes);
  if (has_one_input && pairer->open_call_count) {
    xh_buffer_clear(&text);
    list_open_calls(&text.output, set, pairer);
    message(XH_WARNING, "open, and so left out of latencies: %s", xh_buffer_text(&text).bytes);
  }
  xh_buffer_deinit(&text);
}
