/* Has the descriptor of an older or newer SDK, as $XHOST_TEST_VERSION says. */
#include <xhost/xhost.h>

typedef struct counter {
  uint64_t step;
  uint64_t total;
} counter;

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  counter *self = state;
  self->total += self->step * batch->items.count;
  xh_put_unsigned(xh_primary_output(host), self->total);
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  xh_put(xh_primary_output(host), " finished");
  return XH_OK;
}

static const struct {
  xh_option known;
  uint64_t newer[3];
} options[] = {{{XH_OPTION("total", XH_INTEGER, counter, total)}, {1, 2, 3}},
               {{XH_OPTION("step", XH_INTEGER, counter, step), .initial = "10"}, {1, 2, 3}}};

static const xh_option reserved[] = {{XH_OPTION("config", XH_INTEGER, counter, step)}};

static struct {
  xh_plugin known;
  uint64_t newer[4];
} descriptor = {{XH_PLUGIN_HEAD("other-version", counter, "is older or newer"),
                 .options = XH_ARRAY(options), .wants = XH_WANT_CALLS, .on_calls = on_calls,
                 .finish = finish},
                {1, 2, 3, 4}};

const xh_head *xhost_plugin_v1(void) {
  const char *version = getenv("XHOST_TEST_VERSION");
  xh_head *head = &descriptor.known.head;
  if (!version || strcmp(version, "null") == 0)
    return NULL;
  head->size = strcmp(version, "shorter") == 0 ? offsetof(xh_plugin, on_samples)
               : strcmp(version, "stub") == 0  ? 8
                                               : sizeof descriptor;
  if (strcmp(version, "reserved") == 0)
    descriptor.known.options = (xh_array)XH_ARRAY(reserved);
  head->abi_major += strcmp(version, "major") == 0;
  head->role = strcmp(version, "role") == 0 ? 9 : XH_ROLE_ANALYSIS;
  return head;
}
