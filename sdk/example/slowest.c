/* Prints the slowest single call of each function, and when it began. */
#include <xhost/xhost.h>

typedef struct slowest {
  xh_time least;
  uint64_t entries;
  XH_VECTOR(xh_call) by_function;
} slowest;

static int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  (void)host;
  XH_EACH (xh_record, record, batch->items)
    ((slowest *)state)->entries += xh_is_entry(record);
  return XH_OK;
}

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  slowest *self = state;
  XH_EACH (xh_call, call, batch->items) {
    if (!XH_EXTEND(self->by_function, call->function + 1u))
      return xh_out_of_memory(host);
    xh_call *worst = &self->by_function.items[call->function];
    if (!(call->flags & XH_CALL_PARTIAL) && call->duration >= worst->duration)
      *worst = *call;
  }
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  slowest *self = state;
  const xh_trace *trace = xh_trace_of(host);
  xh_output *out = xh_primary_output(host);
  uint64_t least;
  if (xh_ticks_of(host, "least", self->least, &least) != XH_OK)
    return XH_FAILED;
  xh_printf(out, "The slowest of %s calls:\n", xh_count_label(self->entries).text);
  XH_EACH (xh_call, call, XH_VIEW(self->by_function)) {
    if (!call->function || call->duration < least)
      continue;
    xh_put_plain(out, xh_name_of(host, call->function));
    xh_printf(out, ": %s at %s\n", xh_time_label((double)call->duration, trace->frequency).text,
              xh_time_label((double)(call->start - trace->first_time), trace->frequency).text);
  }
  return XH_OK;
}

static void destroy(void *state) { free(((slowest *)state)->by_function.items); }

static const xh_option options[] = {
    {XH_OPTION("least", XH_TIME, slowest, least), .values = "TIME", .help = "hide shorter calls"}};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("slowest", slowest, "each function's slowest call"),
                                 .options = XH_ARRAY(options),
                                 .wants = XH_WANT_RECORDS | XH_WANT_CALLS,
                                 .on_records = on_records,
                                 .on_calls = on_calls,
                                 .finish = finish,
                                 .destroy = destroy};
XH_EXPORT(plugin)
