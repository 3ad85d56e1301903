// The info plugin: what is in the inputs, and which repairs they needed.
#include "info.h"

enum { FORMAT_TEXT, FORMAT_JSON };

typedef struct state {
  uint32_t format;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json",
     .initial = "text", .help = "what to write"},
};

const xh_metric *metric_at(const xh_input *input, uint32_t index) {
  static const xh_metric time = {sizeof time, 0, "time", XH_UNIT_TICKS, NULL};
  static const xh_metric samples = {sizeof samples, 0, "samples", XH_UNIT_COUNT, NULL};
  if (index < input->metrics.count)
    return XH_AT(xh_metric, input->metrics, index);
  return index > input->metrics.count         ? NULL
         : input->contents & XH_INPUT_SAMPLED ? &samples
                                              : &time;
}

static int compare_threads(const void *left, const void *right) {
  return xh_compare_threads(*(const xh_thread *const *)left, *(const xh_thread *const *)right);
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  thread_list threads = {0};
  if (!XH_EXTEND(threads, xh_traces(host)->thread_count(host)))
    return xh_out_of_memory(host);
  for (uint32_t i = 0; i < threads.count; i++)
    threads.items[i] = xh_thread_of(host, i);
  XH_SORT(threads, compare_threads);
  (self->format == FORMAT_JSON ? write_json : write_text)(xh_primary_output(host), host, &threads);
  free(threads.items);
  return XH_OK;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("info", state, "what is in an input, and which repairs it needed"),
    .topic = XH_TOPIC_FILES,
    .extensions = "txt|json",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_REPAIRS,
    .finish = finish,
};

XH_EXPORT(plugin)
