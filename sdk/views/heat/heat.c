#include <inttypes.h>
#include <xhost/views/heat.h>
#include <xhost/views/modules.h>
#include <xhost/xhost.h>

// No code runs straight for longer; such a run comes from a branch that the recorder missed.
enum { LONGEST_RUN = 65536 };

static xh_array ranges_of(const xh_heat *heat, uint32_t kind) {
  return xh_results(heat->host)->ranges(heat->host, kind);
}

static xh_array sections_of(const xh_heat *heat) {
  return xh_symbols(heat->host)->code_sections(heat->host, heat->module);
}

static const xh_module *module_of(const xh_heat *heat) {
  return xh_symbols(heat->host)->module(heat->host, heat->module);
}

static bool has_any(const xh_heat *heat, uint32_t kind) {
  xh_array ranges = ranges_of(heat, kind);
  XH_EACH (xh_range, range, ranges)
    if (range->module == heat->module)
      return true;
  return false;
}

// From the first byte of code to the last; nothing if the file is not at hand.
static xh_range code_of(const xh_heat *heat) {
  xh_range code = {.start = UINT64_MAX};
  xh_array sections = sections_of(heat);
  XH_EACH (xh_extent, section, sections) {
    uint64_t end = xh_add_saturating(section->address, section->code_size);
    code.start = section->address < code.start ? section->address : code.start;
    code.end = end && end - 1 > code.end ? end - 1 : code.end;
  }
  return code;
}

static void fill_in_defaults(xh_heat *heat) {
  xh_heat_settings *settings = &heat->settings;
  if (!settings->block_size)
    settings->block_size = XH_CACHE_LINE;
  if (!settings->max_address && settings->follows_bolt)
    settings->max_address = code_of(heat).end | UINT32_MAX;
  if (!settings->max_address || settings->max_address == UINT64_MAX)
    settings->max_address = UINT64_MAX - 1;
}

// Cuts a range to the window. False if nothing is left.
static bool fit_to_window(const xh_heat_settings *settings, xh_range *range) {
  if (!settings->follows_bolt) {
    range->start = range->start > settings->min_address ? range->start : settings->min_address;
    range->end = range->end < settings->max_address ? range->end : settings->max_address;
  }
  range->end -= range->end == UINT64_MAX;
  return range->start <= range->end && range->start >= settings->min_address &&
         range->start <= settings->max_address;
}

static bool gather(xh_heat *heat, uint32_t kind) {
  xh_range code = code_of(heat);
  xh_array ranges = ranges_of(heat, kind);
  XH_EACH (xh_range, each, ranges) {
    xh_range range = *each;
    bool is_stray = heat->settings.follows_bolt && range.module == 0 &&
                    (range.end < code.start || range.start > code.end);
    if (range.module != heat->module && !is_stray) {
      if (kind == XH_RANGES_ADDRESSES || kind == XH_RANGES_FUNCTIONS)
        heat->elsewhere = xh_add_saturating(heat->elsewhere, range.count);
      continue;
    }
    bool is_sound = kind != XH_RANGES_RUNS ||
                    (range.end - range.start <= LONGEST_RUN && !(range.flags & XH_RUN_IS_CUT));
    if (is_sound && fit_to_window(&heat->settings, &range) && !XH_PUSH(heat->ranges, range))
      return false;
  }
  return true;
}

// A branch stack, which always leaves loose ends, stands in for its sample's address. A text
// profile lists runs and addresses that are separate evidence, so there both count.
static bool gather_samples(xh_heat *heat) {
  bool has_runs = has_any(heat, XH_RANGES_RUNS);
  if (!ranges_of(heat, XH_RANGES_LOOSE_ENDS).count) {
    heat->basis = has_runs ? XH_HEAT_OF_BRANCHES : XH_HEAT_OF_SAMPLES;
    return gather(heat, XH_RANGES_ADDRESSES) && gather(heat, XH_RANGES_RUNS);
  }
  if (heat->settings.ignores_branches || !(has_runs || has_any(heat, XH_RANGES_LOOSE_ENDS)))
    return gather(heat, XH_RANGES_ADDRESSES);
  heat->basis = XH_HEAT_OF_BRANCHES;
  return gather(heat, XH_RANGES_RUNS) && gather(heat, XH_RANGES_LOOSE_ENDS);
}

static bool add_up(xh_heat *heat) {
  uint64_t size = heat->settings.block_size;
  for (size_t i = 0; i < heat->ranges.count; i++) {
    const xh_range *range = &heat->ranges.items[i];
    uint64_t hits;
    if (__builtin_mul_overflow(range->count, range->end / size - range->start / size + 1, &hits) ||
        __builtin_add_overflow(heat->total, hits, &heat->total))
      return false;
  }
  return true;
}

static int32_t count_blocks(xh_heat *heat) {
  uint64_t size = heat->settings.block_size;
  if (!add_up(heat))
    return xh_fail(heat->host, "the counts in %s add up to more than 64 bits hold",
                   module_of(heat)->path);
  if (!xh_break_down(&heat->sections, XH_VIEW(heat->ranges), sections_of(heat), size) ||
      !xh_merge_blocks(&heat->blocks, &heat->sections.spans, 1))
    return xh_out_of_memory(heat->host);
  for (size_t i = 0; i < heat->blocks.count; i++)
    heat->used_blocks += xh_span_blocks(&heat->blocks.items[i]);
  if (heat->used_blocks > XH_MOST_USED_BLOCKS)
    return xh_fail(heat->host,
                   "%s has counts in %s blocks, and the limit is %s; raise --block-size, or set "
                   "--min-address and --max-address",
                   module_of(heat)->path, xh_count_label(heat->used_blocks).text,
                   xh_count_label(XH_MOST_USED_BLOCKS).text);
  return XH_OK;
}

int32_t xh_check_heat_settings(const xh_host *host, const xh_heat_settings *settings) {
  if (settings->max_address && settings->min_address > settings->max_address)
    return xh_bad_usage(host, "--min-address 0x%" PRIx64 " is above --max-address 0x%" PRIx64,
                        settings->min_address, settings->max_address);
  return XH_OK;
}

int32_t xh_heat_count(xh_heat *heat, const xh_host *host, uint32_t module,
                      const xh_heat_settings *settings) {
  *heat = (xh_heat){.host = host, .module = module};
  if (!module)
    return XH_OK;
  if (settings)
    heat->settings = *settings;
  fill_in_defaults(heat);
  bool has_calls = has_any(heat, XH_RANGES_FUNCTIONS);
  if (has_calls && (has_any(heat, XH_RANGES_ADDRESSES) || has_any(heat, XH_RANGES_RUNS)))
    return xh_fail(host, "calls and samples cannot be added up; give only traces or only samples");
  if (has_calls)
    heat->basis = XH_HEAT_OF_CALLS;
  if (!(has_calls ? gather(heat, XH_RANGES_FUNCTIONS) : gather_samples(heat)))
    return xh_out_of_memory(host);
  return count_blocks(heat);
}

static int32_t explain_emptiness(const xh_heat *heat) {
  const char *path = module_of(heat)->path;
  xh_range code = code_of(heat);
  if (code.start > code.end)
    return xh_fail(heat->host, "nothing was counted in the address window of %s", path);
  return xh_fail(heat->host,
                 "nothing was counted from 0x%" PRIx64 " to 0x%" PRIx64
                 "; the code of %s is at 0x%" PRIx64 " to 0x%" PRIx64,
                 heat->settings.min_address,
                 heat->settings.max_address == UINT64_MAX - 1 ? UINT64_MAX
                                                              : heat->settings.max_address,
                 path, code.start, code.end);
}

static uint64_t total_of(const xh_heat *heat, uint32_t kind) {
  uint64_t total = 0;
  xh_array ranges = ranges_of(heat, kind);
  XH_EACH (xh_range, range, ranges)
    total = xh_add_saturating(total, range->count);
  return total;
}

static bool has_lengths(const xh_heat *heat) {
  for (size_t i = 0; i < heat->ranges.count; i++)
    if (heat->ranges.items[i].end > heat->ranges.items[i].start)
      return true;
  return false;
}

static void warn_of_gaps(const xh_heat *heat) {
  const char *path = module_of(heat)->path;
  if (heat->ranges.items[0].flags & XH_ADDRESS_FILE_OFFSET)
    xh_report(heat->host, XH_WARNING,
              "%s is not at hand, so addresses are offsets into it and have no names; give it "
              "with -m",
              path);
  if (heat->basis == XH_HEAT_OF_CALLS && !has_lengths(heat))
    xh_report(heat->host, XH_WARNING,
              "%s gives no function sizes, so only first bytes count; give the unstripped binary "
              "with -m",
              path);
  uint64_t stacks = total_of(heat, XH_RANGES_LOOSE_ENDS) / 2;
  uint64_t samples = total_of(heat, XH_RANGES_ADDRESSES);
  if (heat->basis == XH_HEAT_OF_BRANCHES && stacks && stacks < samples - samples / 10)
    xh_report(heat->host, XH_WARNING,
              "only the %s of %s samples that have user branches count; --ignore-branches "
              "counts all",
              xh_count_label(stacks).text, xh_count_label(samples).text);
}

int32_t xh_heat_count_chosen(xh_heat *heat, const xh_host *host, const xh_heat_settings *settings) {
  uint32_t module = xh_choose_module(host);
  if (!module || xh_heat_count(heat, host, module, settings) != XH_OK)
    return XH_FAILED;
  if (!heat->total)
    return explain_emptiness(heat);
  warn_of_gaps(heat);
  return XH_OK;
}

void xh_heat_deinit(xh_heat *heat) {
  free(heat->blocks.items);
  free(heat->ranges.items);
  xh_breakdown_deinit(&heat->sections);
  *heat = (xh_heat){0};
}
