#include "heat_coverage.h"
#include "heat_steps.h"

#include <inttypes.h>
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

// A branch stack, which always leaves loose ends, stands in for its sample's address. A text
// profile lists runs and addresses that are separate evidence, so there both count.
static bool has_stacks(const xh_heat *heat) { return ranges_of(heat, XH_RANGES_LOOSE_ENDS).count; }

static xh_heat_basis basis_of(const xh_heat *heat) {
  if (has_any(heat, XH_RANGES_FUNCTIONS))
    return XH_HEAT_OF_CALLS;
  if (has_stacks(heat) && heat->settings.ignores_branches)
    return XH_HEAT_OF_SAMPLES;
  return has_any(heat, XH_RANGES_RUNS) || has_any(heat, XH_RANGES_LOOSE_ENDS) ? XH_HEAT_OF_BRANCHES
                                                                              : XH_HEAT_OF_SAMPLES;
}

static bool counts_kind(const xh_heat *heat, uint32_t kind) {
  if (heat->basis == XH_HEAT_OF_CALLS)
    return kind == XH_RANGES_FUNCTIONS;
  if (!has_stacks(heat))
    return kind == XH_RANGES_ADDRESSES || kind == XH_RANGES_RUNS;
  if (heat->basis == XH_HEAT_OF_SAMPLES)
    return kind == XH_RANGES_ADDRESSES;
  return kind == XH_RANGES_RUNS || kind == XH_RANGES_LOOSE_ENDS;
}

static bool is_inside(const xh_heat *heat, const xh_range *code, const xh_range *range) {
  bool is_stray = heat->settings.follows_bolt && range->module == 0 &&
                  (range->end < code->start || range->start > code->end);
  return range->module == heat->module || is_stray;
}

static bool is_sound(uint32_t kind, const xh_range *range) {
  return kind != XH_RANGES_RUNS ||
         (range->end - range->start <= LONGEST_RUN && !(range->flags & XH_RUN_IS_CUT));
}

static bool gather(xh_heat *heat, uint32_t kind) {
  xh_range code = code_of(heat);
  xh_array ranges = ranges_of(heat, kind);
  XH_EACH (xh_range, each, ranges) {
    xh_range range = *each;
    if (!is_inside(heat, &code, each)) {
      if (kind == XH_RANGES_ADDRESSES || kind == XH_RANGES_FUNCTIONS)
        xh_add_to(&heat->elsewhere, range.count);
    } else if (is_sound(kind, each) && fit_to_window(&heat->settings, &range) &&
               !XH_PUSH(heat->ranges, range)) {
      return false;
    }
  }
  return true;
}

uint64_t xh_heat_outside_window(const xh_heat *heat) {
  xh_range code = code_of(heat);
  uint64_t size = heat->settings.block_size, whole = 0;
  for (uint32_t kind = 0; kind <= XH_RANGES_FUNCTIONS; kind++) {
    xh_array ranges = counts_kind(heat, kind) ? ranges_of(heat, kind) : (xh_array){0};
    XH_EACH (xh_range, range, ranges)
      if (is_inside(heat, &code, range) && is_sound(kind, range) && range->start <= range->end)
        xh_add_to(&whole, xh_multiply_saturating(range->count,
                                                 range->end / size - range->start / size + 1));
  }
  return whole - xh_least(whole, heat->total);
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
  heat->basis = basis_of(heat);
  if (heat->basis == XH_HEAT_OF_CALLS &&
      (has_any(heat, XH_RANGES_ADDRESSES) || has_any(heat, XH_RANGES_RUNS)))
    return xh_fail(host, "calls and samples cannot be added up; give only traces or only samples");
  for (uint32_t kind = 0; kind <= XH_RANGES_FUNCTIONS; kind++)
    if (counts_kind(heat, kind) && !gather(heat, kind))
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

int32_t xh_review_heat(const xh_heat *heat, const char *option) {
  if (!heat->total)
    return explain_emptiness(heat);
  xh_warn_of_heat_gaps(heat, option);
  return XH_OK;
}

int32_t xh_heat_count_chosen(xh_heat *heat, const xh_host *host, const xh_heat_settings *settings) {
  uint32_t module = xh_choose_module(host);
  if (!module || xh_heat_count(heat, host, module, settings) != XH_OK)
    return XH_FAILED;
  return xh_review_heat(heat, "-m");
}

void xh_heat_deinit(xh_heat *heat) {
  free(heat->blocks.items);
  free(heat->ranges.items);
  xh_breakdown_deinit(&heat->sections);
  *heat = (xh_heat){0};
}
