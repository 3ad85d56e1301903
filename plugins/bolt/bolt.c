// BOLT's pre-aggregated profile.
#include <inttypes.h>
#include <xhost/views/modules.h>
#include <xhost/xhost.h>

// Returns how many lines it wrote. A run that an interrupt cut does not end at a branch.
static size_t put_ranges(xh_output *out, const xh_host *host, uint32_t module, uint32_t kind) {
  size_t lines = 0;
  XH_EACH (xh_range, range, xh_results(host)->ranges(host, kind)) {
    if (range->module != module || range->flags & (XH_ADDRESS_FILE_OFFSET | XH_RUN_IS_CUT))
      continue;
    if (kind == XH_RANGES_ADDRESSES)
      xh_printf(out, "S %" PRIx64 " %" PRIu64 "\n", range->start, range->count);
    else
      xh_printf(out, "%c %" PRIx64 " %" PRIx64 " %" PRIu64 "%s\n",
                kind == XH_RANGES_RUNS ? 'F' : 'B', range->start, range->end, range->count,
                kind == XH_RANGES_RUNS ? "" : " 0");
    lines++;
  }
  return lines;
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  xh_output *out = xh_primary_output(host);
  uint32_t module = xh_choose_module(host);
  if (!module)
    return XH_FAILED;
  size_t branches = put_ranges(out, host, module, XH_RANGES_BRANCHES);
  if (branches + put_ranges(out, host, module, XH_RANGES_RUNS))
    return XH_OK;
  if (!put_ranges(out, host, module, XH_RANGES_ADDRESSES))
    return xh_fail(host, "the addresses in %s are not known without its file; name that with -m",
                   xh_symbols(host)->module(host, module)->path);
  xh_report(host, XH_NOTE,
            "there are no branch stacks, so give perf2bolt -ba; `perf record -b` has them");
  return XH_OK;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("bolt", char, "a profile for llvm-bolt, which then needs no perf"),
    .topic = XH_TOPIC_OPTIMISE,
    .description =
        "Writes one binary's branches and runs of code, or else its sampled addresses, in "
        "BOLT's pre-aggregated format.",
    .extensions = "pa",
    .wants = XH_WANT_RANGES,
    .needs = XH_INPUT_SAMPLED,
    .finish = finish,
};

XH_EXPORT(plugin)
