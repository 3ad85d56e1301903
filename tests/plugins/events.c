/* Prints the streams as they come, one event on each line. */
#include <inttypes.h>
#include <xhost/xhost.h>

typedef struct events {
  uint32_t stream;
  uint32_t is_balanced;
  uint32_t is_in_time_order;
} events;

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)host;
  const events *self = state;
  subscription->wants = (self->stream ? XH_WANT_CALLS | XH_WANT_TREE : XH_WANT_RECORDS) |
                        (self->is_balanced ? XH_WANT_BALANCED : 0) |
                        (self->is_in_time_order ? XH_WANT_TIME_ORDER : 0);
  return XH_OK;
}

static void put_who(const xh_host *host, uint32_t thread, uint32_t function) {
  const xh_thread *ids = xh_thread_of(host, thread);
  xh_printf(xh_primary_output(host), "%" PRId64 " %" PRId64 " %d", ids->process_id, ids->thread_id,
            xh_function_of(host, function)->id);
}

static int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state;
  xh_output *out = xh_primary_output(host);
  XH_EACH (xh_record, record, batch->items) {
    put_who(host, record->thread, record->function);
    xh_printf(out, " %u %" PRIu64 " %u %u", record->kind, record->time, record->cpu, record->flags);
    const xh_detail *detail = xh_detail_of(batch, record);
    for (uint32_t i = 0; detail && i < detail->arguments.count; i++)
      xh_printf(out, " %" PRIu64, *XH_AT(uint64_t, detail->arguments, i));
    xh_put_char(out, '\n');
  }
  return XH_OK;
}

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state;
  XH_EACH (xh_call, call, batch->items) {
    put_who(host, call->thread, call->function);
    xh_printf(xh_primary_output(host), " %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %u %u\n",
              xh_function_of(host, call->caller)->id, call->start, call->duration, call->self,
              call->depth, call->flags, call->node);
  }
  return XH_OK;
}

static const xh_option options[] = {
    {XH_OPTION("stream", XH_CHOICE, events, stream), .values = "records|calls", .help = "which"},
    {XH_OPTION("balanced", XH_FLAG, events, is_balanced), .help = "as the accountant sees them"},
    {XH_OPTION("time-order", XH_FLAG, events, is_in_time_order), .help = "across threads"}};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("events", events, "prints events"),
                                 .options = XH_ARRAY(options), .start = start,
                                 .on_records = on_records, .on_calls = on_calls};
XH_EXPORT(plugin)
