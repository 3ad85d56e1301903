#include "heat_coverage.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/inputs.h>
#include <xhost/xhost.h>

enum { CAPTION_COLUMNS = 100 };

static uint64_t total_of(const xh_heat *heat, uint32_t kind) {
  uint64_t total = 0;
  xh_array ranges = xh_results(heat->host)->ranges(heat->host, kind);
  XH_EACH (xh_range, range, ranges)
    xh_add_to(&total, range->count);
  return total;
}

heat_portion xh_heat_scarce_stacks(const xh_heat *heat) {
  if (heat->basis != XH_HEAT_OF_BRANCHES)
    return (heat_portion){0};
  uint64_t stacks = total_of(heat, XH_RANGES_LOOSE_ENDS) / 2;
  uint64_t samples = total_of(heat, XH_RANGES_ADDRESSES);
  return stacks && stacks < samples - samples / 10 ? (heat_portion){stacks, samples}
                                                   : (heat_portion){0};
}

heat_portion xh_heat_sizeless_calls(const xh_heat *heat) {
  heat_portion calls = {0};
  xh_array functions = xh_results(heat->host)->ranges(heat->host, XH_RANGES_FUNCTIONS);
  XH_EACH (xh_range, function, functions)
    if (function->module == heat->module) {
      xh_add_to(&calls.whole, function->count);
      xh_add_to(&calls.part, function->end == function->start ? function->count : 0);
    }
  return calls;
}

bool xh_heat_lacks_all_sizes(const xh_heat *heat) {
  heat_portion calls = xh_heat_sizeless_calls(heat);
  return calls.part && calls.part == calls.whole;
}

static bool lacks_binary(const xh_heat *heat) {
  return heat->ranges.count && heat->ranges.items[0].flags & XH_ADDRESS_FILE_OFFSET;
}

void xh_warn_of_heat_gaps(const xh_heat *heat, const char *option) {
  const char *path = xh_symbols(heat->host)->module(heat->host, heat->module)->path;
  if (lacks_binary(heat))
    xh_report(heat->host, XH_WARNING,
              "%s is not at hand, so addresses are offsets into it and have no names; give it "
              "with %s",
              path, option);
  heat_portion sizeless = xh_heat_sizeless_calls(heat), stacks = xh_heat_scarce_stacks(heat);
  if (sizeless.part)
    xh_report(heat->host, XH_WARNING,
              "%s gives no function sizes for %s of %s calls, so only their first bytes count; "
              "give the unstripped binary with %s",
              path, xh_count_label(sizeless.part).text, xh_count_label(sizeless.whole).text,
              option);
  if (stacks.part)
    xh_report(heat->host, XH_WARNING,
              "only the %s of %s samples that have user branches count; --ignore-branches "
              "counts all",
              xh_count_label(stacks.part).text, xh_count_label(stacks.whole).text);
}

static bool has_window(const xh_heat *heat) {
  return heat->settings.min_address || heat->settings.max_address < UINT64_MAX - 1;
}

void xh_put_heat_window(xh_output *out, const xh_heat *heat) {
  if (heat->settings.max_address < UINT64_MAX - 1)
    xh_printf(out, ", only 0x%" PRIx64 " to 0x%" PRIx64, heat->settings.min_address,
              heat->settings.max_address);
  else if (heat->settings.min_address)
    xh_printf(out, ", only from 0x%" PRIx64, heat->settings.min_address);
}

static bool count_unnamed(const xh_heat *heat, uint64_t *unnamed) {
  xh_breakdown functions = {0};
  bool done = xh_heat_named_functions(&functions, heat);
  uint64_t size = heat->settings.block_size;
  *unnamed = 0;
  XH_EACH (xh_range, range, XH_VIEW(heat->ranges))
    if (xh_part_at(&functions, range->start) == XH_NONE)
      *unnamed += range->count * (range->end / size - range->start / size + 1);
  xh_breakdown_deinit(&functions);
  return done;
}

static void remark(heat_remarks *remarks, heat_portion portion, const char *unit,
                   const char *fact) {
  snprintf(remarks->lines[remarks->count++], sizeof *remarks->lines, "%s of %s %s (%s) %s",
           xh_count_label(portion.part).text, xh_count_label(portion.whole).text, unit,
           xh_share_label((double)portion.part, (double)portion.whole).text, fact);
}

static bool remark_on_addresses(heat_remarks *remarks, const xh_heat *heat, bool says_zeros) {
  const char *unit = xh_heat_unit(heat);
  uint64_t outside = has_window(heat) ? xh_heat_outside_window(heat) : 0, unnamed;
  if (outside || (says_zeros && has_window(heat)))
    remark(remarks, (heat_portion){outside, xh_add_saturating(outside, heat->total)}, unit,
           "lie outside the address window, and are left out");
  if (!count_unnamed(heat, &unnamed))
    return false;
  if (unnamed || says_zeros)
    remark(remarks, (heat_portion){unnamed, heat->total}, unit,
           lacks_binary(heat)
               ? "have no symbol: the binary is not at hand, so addresses are file offsets"
               : "have no symbol");
  return true;
}

bool xh_heat_remarks_init(heat_remarks *remarks, const xh_heat *heat) {
  remarks->count = 0;
  if (!remark_on_addresses(remarks, heat, true))
    return false;
  heat_portion sizeless = xh_heat_sizeless_calls(heat), stacks = xh_heat_scarce_stacks(heat);
  if (sizeless.part)
    remark(remarks, sizeless, "calls", "are of functions of unknown size, and hit only one block");
  if (stacks.part)
    remark(remarks, (heat_portion){stacks.whole - stacks.part, stacks.whole}, "samples",
           "have no user branches, and are left out");
  return true;
}

bool xh_put_heat_coverage(xh_output *out, const xh_heat *heat) {
  heat_remarks remarks;
  bool done = xh_heat_remarks_init(&remarks, heat);
  for (size_t i = 0; i < remarks.count; i++)
    xh_printf(out, "%s\n", remarks.lines[i]);
  return done;
}

// Unknown sizes and scarce stacks have had their warnings.
bool xh_note_heat_coverage(const xh_heat *heat) {
  heat_remarks remarks = {0};
  xh_note_granularity(heat);
  bool done = remark_on_addresses(&remarks, heat, false);
  for (size_t i = 0; i < remarks.count; i++)
    xh_report(heat->host, XH_NOTE, "%s", remarks.lines[i]);
  return done;
}

void xh_put_heat_figure(xh_output *out, const xh_heat *heat) {
  if (heat->basis == XH_HEAT_OF_CALLS) {
    xh_put(out, xh_heat_lacks_all_sizes(heat) ? "calls, at each function's first byte"
                                              : "calls, on each block of the function");
    return;
  }
  xh_put(out, heat->basis == XH_HEAT_OF_SAMPLES ? "samples" : "runs between branches");
  const char *event = xh_metric_of(heat->host)->name;
  if (strcmp(event, "samples") == 0)
    event = xh_fact_of(xh_item(xh_trace_of(heat->host)->inputs, 0), "event");
  if (event)
    xh_printf(out, heat->basis == XH_HEAT_OF_SAMPLES ? " of %s" : ", in samples of %s", event);
}

bool xh_heat_caption_init(xh_caption *caption, const xh_heat *heat) {
  xh_buffer figure;
  xh_put_heat_figure(xh_buffer_init(&figure), heat);
  bool done = xh_caption_init(caption, heat->host, xh_buffer_text(&figure).bytes);
  xh_buffer_deinit(&figure);
  return done;
}

void xh_put_caption_paragraph(xh_output *out, const xh_caption *caption) {
  xh_put_char(out, '\n');
  xh_put_caption_rows(out, caption, out->columns ? out->columns : CAPTION_COLUMNS, xh_put_plain, "",
                      "\n");
}

bool xh_put_heat_caption(xh_output *out, const xh_heat *heat) {
  xh_caption caption;
  bool done = xh_heat_caption_init(&caption, heat);
  xh_put_caption_paragraph(out, &caption);
  xh_caption_deinit(&caption);
  return done;
}
