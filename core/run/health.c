#include "run/health.h"

#include "base/message.h"

#include <inttypes.h>
#include <xhost/kit/names.h>

// The threshold lets a few short calls through, where a buffer was written between entry and exit.
enum { WATCHED_CALLS = 1 << 14, LEAST_EVIDENCE = 5, RARE_SHORT_CALLS = 20 };
enum { THRESHOLDS_PER_SECOND = 200000, DEFAULT_MAX_STACK_DEPTH = 64, NAME_WIDTH = 60 };

void threshold_watch_take(threshold_watch *watch, const call_list *calls, uint64_t frequency) {
  for (size_t i = 0; frequency && i < calls->count && watch->calls < WATCHED_CALLS; i++) {
    if (calls->items[i].flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND))
      continue;
    watch->calls++;
    watch->short_calls += calls->items[i].duration <= frequency / THRESHOLDS_PER_SECOND;
  }
}

bool threshold_watch_is_alarmed(const threshold_watch *watch) {
  return watch->calls >= LEAST_EVIDENCE && watch->short_calls * RARE_SHORT_CALLS < watch->calls;
}

void warn_of_threshold(const xh_input *input) {
  message(XH_WARNING,
          "%s has almost no calls under 5 \xc2\xb5s. If XRay's default threshold dropped them, the "
          "counts are too low and the latencies too high; record with func_duration_threshold_us=0 "
          "in XRAY_BASIC_OPTIONS or XRAY_FDR_OPTIONS",
          input_name(input->path));
}

bool depth_watch_take(depth_watch *watch, const call_list *calls, const pairer *pairs) {
  for (size_t i = 0; i < calls->count && watch->calls < WATCHED_CALLS; i++, watch->calls++) {
    watch->at_limit += calls->items[i].depth == DEFAULT_MAX_STACK_DEPTH - 1;
    watch->past_limit += calls->items[i].depth == DEFAULT_MAX_STACK_DEPTH;
  }
  uint64_t total = pairs->damage[DAMAGE_UNWOUND].count + pairs->damage[DAMAGE_OPEN].count;
  for (size_t i = 0; i < calls->count && watch->stuck_total < total; i++) {
    const xh_call *call = &calls->items[i];
    if (!(call->flags & (XH_CALL_UNWOUND | XH_CALL_OPEN)))
      continue;
    if (!XH_EXTEND(watch->stuck_calls, (size_t)call->thread + 1))
      return false;
    watch->stuck_calls.items[call->thread]++;
    watch->stuck_total++;
  }
  return true;
}

void depth_watch_conclude(depth_watch *watch, const xh_input *input) {
  bool is_full = watch->at_limit > 2 * watch->past_limit;
  for (size_t i = 0; i < watch->stuck_calls.count; i++)
    is_full |= watch->stuck_calls.items[i] == DEFAULT_MAX_STACK_DEPTH;
  if (is_full && strcmp(input->format, "xray-basic") == 0)
    message(XH_WARNING,
            "%s reaches XRay's default of %d unfinished calls in a thread, past which calls are "
            "dropped. Each call that an exception or longjmp leaves counts for good; record with a "
            "larger max_stack_depth in XRAY_BASIC_OPTIONS",
            input_name(input->path), DEFAULT_MAX_STACK_DEPTH);
  free(watch->stuck_calls.items);
  *watch = (depth_watch){0};
}

void warn_of_empty_window(const xh_trace *trace, time_window window) {
  if (window.from > trace->last_time || window.to < trace->first_time)
    message(XH_WARNING,
            "--from and --to keep nothing: the trace lasts %s, from timestamp %" PRIu64
            " to %" PRIu64 ". A time with a unit, such as 5ms, counts from its start",
            xh_time_label((double)(trace->last_time - trace->first_time), trace->frequency).text,
            trace->first_time, trace->last_time);
}

static const char *event_of(const xh_input *input) { return xh_fact_of(input, "event"); }

void warn_of_mixed_events(const analysis *study) {
  const xh_input *first = NULL;
  XH_EACH (xh_input, input, study->trace.inputs) {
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

static void list_repairs(xh_output *out, const analysis *study) {
  const char *separator = "";
  XH_EACH (xh_repair, repair, study->trace.repairs) {
    const xh_input *input = &study->inputs[repair->first_input];
    xh_printf(out, "%s%s (%s", separator, repair->description, xh_count_label(repair->count).text);
    if (repair->first_place != XH_NO_PLACE)
      xh_printf(out, ", %s%s%s%s", repair->count > 1 ? "from " : "at ",
                xh_place_label(input, repair->first_place).text,
                study->trace.inputs.count > 1 ? " of " : "",
                study->trace.inputs.count > 1 ? input_name(input->path) : "");
    xh_put_char(out, ')');
    separator = "; ";
  }
}

static void list_open_calls(xh_output *out, const analysis *study, const pairer *pairs) {
  for (size_t i = 0; i < pairs->open_call_count; i++) {
    const xh_call *call = &pairs->first_open_calls[i];
    xh_put(out, i ? ", " : "");
    xh_put_fitted(out, symbols_name(study->names, call->function), NAME_WIDTH);
    xh_printf(out, " (%s so far)",
              xh_time_label((double)call->duration, study->inputs[0].frequency).text);
  }
  xh_put(out, pairs->has_more_open_calls ? ", ..." : "");
}

void summarise_repairs(const analysis *study, const pairer *pairs) {
  if (study->trace.repairs.count == 0)
    return;
  bool has_one_input = study->trace.inputs.count == 1;
  xh_buffer text;
  list_repairs(xh_buffer_init(&text), study);
  message(XH_WARNING, "%s needed repairs: %s",
          has_one_input ? input_name(study->inputs[0].path) : "the inputs",
          xh_buffer_text(&text).bytes);
  if (has_one_input && pairs->open_call_count) {
    xh_buffer_clear(&text);
    list_open_calls(&text.output, study, pairs);
    message(XH_WARNING, "open, and so left out of latencies: %s", xh_buffer_text(&text).bytes);
  }
  xh_buffer_deinit(&text);
}
