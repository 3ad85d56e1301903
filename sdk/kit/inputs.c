#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

static const char *value_of(xh_array facts, const char *key) {
  XH_EACH (xh_fact, fact, facts) {
    if (strcmp(fact->key, key) == 0)
      return fact->value;
  }
  return NULL;
}

const char *xh_fact_of(const xh_input *input, const char *key) {
  return value_of(input->facts, key);
}

const char *xh_choice_of(const xh_trace *trace, const char *option) {
  return value_of(trace->choices, option);
}

xh_label xh_place_label(const xh_input *input, uint64_t place) {
  const char *unit = input->place_unit == XH_PLACE_LINE     ? "line"
                     : input->place_unit == XH_PLACE_EVENT  ? "event"
                     : input->traits & XH_FORMAT_COMPRESSED ? "unpacked offset"
                                                            : "offset";
  xh_label label = {""};
  if (place != UINT64_MAX)
    snprintf(label.text, sizeof label.text, "%s %" PRIu64, unit, place);
  return label;
}

const char *xh_key_name(xh_key key) {
  static const char *const names[XH_KEY_LIMIT] = {"input", "process", "command", "thread",
                                                  "cpu",   "module",  "file",    "function",
                                                  "line",  "arg.NAME"};
  return names[key];
}

bool xh_input_has_key(const xh_input *input, xh_key key) {
  bool has_events = input->contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES);
  switch (key) {
  case XH_KEY_CPU:
    return input->traits & XH_FORMAT_CPUS;
  case XH_KEY_ARGUMENT:
    return input->contents & XH_INPUT_RECORDS || input->traits & XH_FORMAT_LABELS;
  case XH_KEY_COMMAND: // a thread changes its command, and a file and line are those of one sample
  case XH_KEY_FILE:
  case XH_KEY_LINE:
    return has_events || (input->contents & XH_INPUT_TREE && !(input->contents & XH_INPUT_SAMPLED));
  default:
    return input->contents & XH_INPUT_TREE;
  }
}

int xh_compare_threads(const xh_thread *left, const xh_thread *right) {
  return left->process_id != right->process_id ? XH_COMPARE(left->process_id, right->process_id)
                                               : XH_COMPARE(left->thread_id, right->thread_id);
}

xh_label xh_thread_label(const xh_thread *thread, bool with_process) {
  xh_label label;
  if (with_process)
    snprintf(label.text, sizeof label.text, "%" PRId64 ":%" PRId64, thread->process_id,
             thread->thread_id);
  else
    snprintf(label.text, sizeof label.text, "%" PRId64, thread->thread_id);
  return label;
}

bool xh_thread_ids_repeat(const xh_host *host) {
  xh_map seen = {0};
  uint32_t count = xh_traces(host)->thread_count(host), thread = 0;
  while (thread < count &&
         xh_map_number(&seen, (uint64_t)xh_thread_of(host, thread)->thread_id) == thread)
    thread++;
  xh_map_deinit(&seen);
  return thread < count;
}
