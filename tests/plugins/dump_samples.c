/* Prints the samples and the shared ranges, with modules by their base names. */
#include <inttypes.h>
#include <xhost/xhost.h>

static void put_address(const xh_host *host, uint64_t address, uint32_t module, uint32_t flags) {
  const char *path = module ? xh_symbols(host)->module(host, module)->path : "-";
  const char *slash = strrchr(path, '/');
  xh_printf(xh_primary_output(host), " %s%s%s:%" PRIx64, slash ? slash + 1 : path,
            flags & XH_ADDRESS_KERNEL ? "!" : "", flags & XH_ADDRESS_FILE_OFFSET ? "+" : "",
            address);
}

static int32_t on_samples(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state;
  xh_output *out = xh_primary_output(host);
  XH_EACH (xh_sample, sample, batch->items) {
    xh_printf(out, "sample %" PRIu64 " %" PRId64 " %" PRIu64, sample->time,
              xh_thread_of(host, sample->thread)->thread_id, sample->period);
    put_address(host, sample->address, sample->module, sample->flags);
    XH_EACH (xh_address, frame, sample->chain) {
      put_address(host, frame->address, frame->module, frame->flags);
    }
    XH_EACH (xh_branch, branch, sample->branches) {
      xh_put(out, branch->flags & XH_BRANCH_MISPREDICTED ? " missed" : " taken");
      put_address(host, branch->from, branch->from_module, branch->from_flags);
      put_address(host, branch->to, branch->to_module, branch->to_flags);
    }
    xh_put_char(out, '\n');
  }
  return XH_OK;
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)state;
  if (xh_trace_of(host)->contents & XH_INPUT_SAMPLES)
    subscription->wants |= XH_WANT_SAMPLES;
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  static const char *const kinds[] = {"address", "run", "branch", "end", "function"};
  for (uint32_t kind = 0; kind <= XH_RANGES_FUNCTIONS; kind++) {
    xh_array ranges = xh_results(host)->ranges(host, kind);
    XH_EACH (xh_range, range, ranges) {
      xh_put(xh_primary_output(host), kinds[kind]);
      put_address(host, range->start, range->module, range->flags);
      xh_printf(xh_primary_output(host), " %" PRIx64 " %" PRIu64 "\n", range->end, range->count);
    }
  }
  return XH_OK;
}

static const xh_plugin plugin = {XH_PLUGIN_HEAD("dump-samples", char, "prints samples and ranges"),
                                 .wants = XH_WANT_RANGES, .start = start, .on_samples = on_samples,
                                 .finish = finish};
XH_EXPORT(plugin)
