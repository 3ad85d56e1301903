/* The least that a plugin on the stream of calls can do. */
#include <xhost/xhost.h>

typedef struct counter {
  uint64_t calls;
} counter;

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  (void)host;
  XH_EACH (xh_call, call, batch->items) {
    ((counter *)state)->calls += call->function != 0;
  }
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  xh_put_unsigned(xh_primary_output(host), ((counter *)state)->calls);
  xh_put_char(xh_primary_output(host), '\n');
  return XH_OK;
}

static const xh_plugin plugin = {XH_PLUGIN_HEAD("count-calls", counter, "counts calls"),
                                 .wants = XH_WANT_CALLS, .on_calls = on_calls, .finish = finish};
XH_EXPORT(plugin)
