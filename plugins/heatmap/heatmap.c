// Which parts of a binary's code are hot.
#include "heatmap.h"

#include <ctype.h>
#include <inttypes.h>

enum { TEXT, CSV, SVG };

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, heatmap, format), .letter = 'f', .values = "text|csv|svg",
     .initial = "text", .help = "maps, the hotness of each section, or a picture"},
    {XH_OPTION("block-size", XH_TEXT, heatmap, block_size_list), .values = "BYTES,...",
     .initial = "64,4K,256K", .help = "the code in one cell, then the sizes to zoom out to"},
    {XH_OPTION("line-size", XH_INTEGER, heatmap, line_size), .values = "CELLS", .minimum = 1,
     .maximum = 65536, .help = "cells in a row, instead of as many as suit the output"},
    XH_HEAT_OPTIONS(heatmap, settings),
    XH_HEAT_BASELINE_OPTIONS(heatmap, baseline),
    {XH_OPTION("cells", XH_CHOICE, heatmap, cells), .values = "auto|letters|levels",
     .initial = "auto",
     .help = "what a cell of text shows: its section's letter, or without colour its heat"},
    {XH_OPTION("svg-cells", XH_INTEGER, heatmap, svg_cells), .values = "COUNT", .initial = "6000",
     .minimum = 16, .maximum = 1 << 22,
     .help = "the most coloured cells in the picture; they grow to stay within it"},
    {XH_OPTION("bolt-layout", XH_FLAG, heatmap, settings.follows_bolt), .flags = XH_OPTION_HIDDEN,
     .help = "write the files of llvm-bolt-heatmap"},
    {XH_OPTION("print-mappings", XH_FLAG, heatmap, prints_mappings), .flags = XH_OPTION_HIDDEN,
     .help = "list the sections in those files"},
};

// Reads a size such as 64, 0x40, 64B, 4k or 2MiB, and moves past it. 0 if there is none.
static uint64_t read_size(const char **text) {
  const char *at = *text + strspn(*text, " ");
  if (!isdigit((unsigned char)*at))
    return 0;
  char *end;
  uint64_t size =
      strtoull(at, &end, at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? 16 : 10);
  static const char prefixes[] = "kmg";
  const char *prefix = *end ? strchr(prefixes, tolower((unsigned char)*end)) : NULL;
  unsigned shift = prefix ? 10 * (unsigned)(prefix - prefixes + 1) : 0;
  if (prefix)
    end += 1 + (tolower((unsigned char)end[1]) == 'i');
  end += tolower((unsigned char)*end) == 'b';
  *text = end + strspn(end, " ");
  return size <= XH_LARGEST_BLOCK >> shift ? size << shift : 0;
}

static int32_t read_block_sizes(heatmap *self, const xh_host *host) {
  for (const char *at = self->block_size_list;; at++) {
    uint64_t size = read_size(&at);
    if (!size || (*at && *at != ',') || self->map_count == MOST_MAPS)
      return xh_bad_usage(host,
                          "--block-size takes up to %d sizes from 1 to 1024G, such as 64,4K,256K, "
                          "not '%s'",
                          MOST_MAPS, self->block_size_list);
    uint64_t previous = self->map_count ? self->block_sizes[self->map_count - 1] : 0;
    if (previous && (size <= previous || size % previous))
      return xh_bad_usage(host, "--block-size: %" PRIu64 " is not a larger multiple of %" PRIu64,
                          size, previous);
    self->block_sizes[self->map_count++] = size;
    if (!*at)
      return XH_OK;
  }
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  heatmap *self = state;
  bool has_room = self->format != CSV && !self->settings.follows_bolt;
  if (read_block_sizes(self, host) != XH_OK ||
      xh_check_heat_baseline(host, &self->baseline, has_room) != XH_OK ||
      xh_check_heat_settings(host, &self->settings) != XH_OK)
    return XH_BAD_USAGE;
  self->settings.block_size = self->block_sizes[0];
  if (self->format == SVG && self->line_size > XH_MOST_PICTURE_COLUMNS)
    return xh_bad_usage(host, "a picture has room for a --line-size of up to %u",
                        XH_MOST_PICTURE_COLUMNS);
  return self->settings.follows_bolt ? open_bolt_files(self, host) : XH_OK;
}

static xh_heat_picture picture_of(const heatmap *self) {
  return (xh_heat_picture){.columns = (uint32_t)self->line_size,
                           .most_cells = (uint32_t)self->svg_cells};
}

static bool put_result(xh_output *out, const heatmap *self, const xh_heat *heat) {
  if ((self->settings.follows_bolt || self->format == CSV) && !xh_note_heat_coverage(heat))
    return false;
  if (self->settings.follows_bolt)
    return put_bolt_files(self, heat);
  if (self->format == TEXT)
    return put_text(out, self, heat);
  if (self->format == CSV) {
    put_sections_csv(out, heat);
    return true;
  }
  xh_heat_picture picture = picture_of(self);
  return xh_put_heat_svg(out, heat, &picture);
}

static int32_t compare(const heatmap *self, const xh_host *host) {
  xh_output *out = xh_primary_output(host);
  xh_heat_picture picture = picture_of(self);
  xh_heat_change change;
  int32_t status = xh_heat_change_init(&change, host, &self->baseline, &self->settings);
  if (status == XH_OK && !(self->format == TEXT ? put_change_text(out, self, &change)
                                                : xh_put_heat_change_svg(out, &change, &picture)))
    status = xh_out_of_memory(host);
  xh_heat_change_deinit(&change);
  return status;
}

static int32_t finish(void *state, const xh_host *host) {
  const heatmap *self = state;
  if (self->baseline.inputs.count)
    return compare(self, host);
  xh_heat heat = {0};
  int32_t status = xh_heat_count_chosen(&heat, host, &self->settings);
  if (status == XH_OK && !put_result(xh_primary_output(host), self, &heat))
    status = xh_out_of_memory(host);
  xh_heat_deinit(&heat);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("heatmap", heatmap, "which parts of a binary's code are hot"),
    .topic = XH_TOPIC_OPTIMISE,
    .description = "Draws one binary's code by address, coloured by how often it ran. It counts "
                   "branch records if the samples have them, and else instruction pointers. A "
                   "function trace counts each function's whole code by its calls.",
    .extensions = "txt|csv|svg",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RANGES,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
