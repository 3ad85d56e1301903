/* Adds up entries on all workers, and makes one chosen mistake. */
#include <signal.h>
#include <unistd.h>
#include <xhost/xhost.h>

enum {
  NONE,
  ERROR,
  SILENT,
  CRASH,
  EXIT,
  PAUSE,
  DONE,
  STRIDE,
  KINDS,
  BATCHES,
  GLOBAL,
  WORKERS,
  NEWER
};

typedef struct faulty {
  uint32_t fault;
  uint64_t total;
  const char *also;
} faulty;

static uint64_t shared_by_instances;

static uint64_t count(const faulty *self, const xh_batch *batch) {
  uint64_t total = self->fault == BATCHES;
  for (uint32_t i = 0; i < batch->items.count; i++) {
    const xh_record *record = self->fault == STRIDE ? (const xh_record *)batch->items.items + i
                                                    : XH_AT(xh_record, batch->items, i);
    total += self->fault == KINDS ? !xh_is_exit(record) : xh_is_entry(record);
  }
  return total;
}

static int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  const faulty *self = state;
  *(uint64_t *)batch->worker += count(self, batch);
  switch (self->fault) {
  case ERROR:
    return xh_fail(host, "out of \033[31mluck");
  case SILENT:
    return XH_FAILED;
  case CRASH:
    return raise(SIGSEGV);
  case EXIT:
    exit(0);
  case PAUSE:
    xh_report(host, XH_NOTE, "waiting");
    return pause();
  case DONE:
    return XH_DONE;
  default:
    return XH_OK;
  }
}

static int32_t merge(void *state, const xh_host *host, void *worker) {
  (void)host;
  faulty *self = state;
  self->total += *(uint64_t *)worker + (self->fault == WORKERS);
  return XH_OK;
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  const char *also = ((faulty *)state)->also;
  if (also && !xh_open_output(host, also))
    return XH_FAILED;
  subscription->wants |= ((faulty *)state)->fault == NEWER ? 0x40000000u : 0;
  shared_by_instances += ((faulty *)state)->fault == GLOBAL;
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  xh_put_unsigned(xh_primary_output(host), ((faulty *)state)->total + shared_by_instances);
  return XH_OK;
}

static const xh_option options[] = {
    {XH_OPTION("also", XH_OUTPUT_PATH, faulty, also), .help = "a second output"},
    {XH_OPTION("fault", XH_CHOICE, faulty, fault), .help = "the mistake",
     .values =
         "none|error|silent|crash|exit|pause|done|stride|kinds|batches|global|workers|newer"}};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("faulty", faulty, "makes a mistake"),
                                 .options = XH_ARRAY(options),
                                 .wants = XH_WANT_RECORDS,
                                 .worker_size = sizeof(uint64_t),
                                 .start = start,
                                 .on_records = on_records,
                                 .merge = merge,
                                 .finish = finish};
XH_EXPORT(plugin)
