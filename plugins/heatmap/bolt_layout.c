// The files of llvm-bolt-heatmap: a map for each block size, the curve, and the sections.
#include "heatmap.h"
#include "rows.h"

#include <inttypes.h>
#include <xhost/views/working_set.h>

enum { USUAL_LINE_SIZE = 256, LONGEST_DRAWN_GAP = 32, RULER_DIGITS = 5 };

#define WHITE "\033[0;37m"

static const char *const colours[] = {WHITE,        WHITE,        "\033[0;36m", "\033[0;32m",
                                      "\033[0;33m", "\033[0;31m", WHITE};

static xh_output *open_beside(const xh_host *host, const char *ending, uint64_t number) {
  xh_output *primary = xh_primary_output(host);
  if (!primary->path)
    return primary;
  xh_buffer path;
  xh_printf(xh_buffer_init(&path), "%s%s", primary->path, ending);
  if (number)
    xh_put_unsigned(&path.output, number);
  xh_output *out = xh_open_output(host, xh_buffer_text(&path).bytes);
  xh_buffer_deinit(&path);
  return out;
}

int32_t open_bolt_files(heatmap *self, const xh_host *host) {
  self->map_outputs[0] = xh_primary_output(host);
  for (size_t i = 1; i < self->map_count; i++) {
    self->map_outputs[i] = open_beside(host, "-", self->block_sizes[i]);
    if (!self->map_outputs[i])
      return XH_FAILED;
  }
  self->curve_output = open_beside(host, ".csv", 0);
  self->sections_output = open_beside(host, "-section-hotness.csv", 0);
  return self->curve_output && self->sections_output ? XH_OK : XH_FAILED;
}

// A zoomed-out cell is meant to span sections, and is named for the one it starts in.
static char cell_text(const text_map *map, const xh_span *span, uint64_t block, unsigned level) {
  uint32_t section = XH_NONE;
  if (map->block_size != map->heat->settings.block_size)
    section = xh_part_at(&map->heat->sections, block * map->block_size);
  return section_letter(section == XH_NONE ? span->part : section, level);
}

static void put_gap(text_map *map, uint64_t rows) {
  (void)rows;
  xh_put_char(map->out, '\n');
}

static void put_legend(text_map *map) {
  xh_put(map->out, "\033[0;40m");
  set_colour(map, EMPTY_LEVEL);
  xh_put(map->out, "Legend:\n\nRanges:\n");
  const uint64_t *limits = map->scale.limits;
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++) {
    xh_put(map->out, "  ");
    set_colour(map, level);
    xh_put_char(map->out, section_letter(XH_NONE, level));
    set_colour(map, EMPTY_LEVEL);
    xh_printf(map->out, " : (%" PRIu64 ", %" PRIu64 "]\n", level ? limits[level - 1] : 0,
              limits[level]);
  }
}

static void put_mappings(text_map *map) {
  xh_put(map->out, "\nSections:\n");
  for (uint32_t i = 0; i < map->heat->sections.parts.count; i++) {
    const xh_part *section = &map->heat->sections.parts.items[i];
    size_t length = strlen(section->name);
    xh_printf(map->out, "  %c/%c : ", section_letter(i, 0), section_letter(i, 1));
    xh_put_plain(map->out, section->name);
    xh_put_repeated(map->out, ' ', length < 10 ? 10 - length : 0);
    xh_printf(map->out, " 0x%0*" PRIx64 "-0x%0*" PRIx64 "\n", map->address_digits, section->address,
              map->address_digits, section->end);
  }
  xh_put_char(map->out, '\n');
}

// One line for each hex digit of the offset in the row, which shows only where it changes.
static void put_rulers(text_map *map) {
  for (unsigned place = RULER_DIGITS; place-- > 0;) {
    xh_put_repeated(map->out, ' ', (size_t)map->address_digits + 4);
    char previous = ' ';
    for (uint64_t column = 0; column < map->line_size; column++) {
      char digit = "0123456789abcdef"[column * map->block_size >> 4 * place & 0xf];
      xh_put_char(map->out, (char)(digit == previous ? ' ' : digit));
      previous = digit;
    }
    xh_put_char(map->out, '\n');
  }
}

static bool put_map(text_map *map, const heatmap *self, size_t index) {
  if (!zoom_map(map, self->block_sizes[index]))
    return false;
  map->out = self->map_outputs[index];
  put_legend(map);
  if (self->prints_mappings)
    put_mappings(map);
  put_rulers(map);
  put_rows(map);
  xh_put(map->out, map->out->flags & XH_OUTPUT_TERMINAL ? "\033[0m" : "");
  return true;
}

bool put_bolt_files(const heatmap *self, const xh_heat *heat) {
  text_map map = {.heat = heat,
                  .colours = colours,
                  .line_size = self->line_size ? self->line_size : USUAL_LINE_SIZE,
                  .address_digits = heat->settings.max_address > UINT32_MAX ? 16 : 8,
                  .longest_drawn_gap = LONGEST_DRAWN_GAP,
                  .cell_text = cell_text,
                  .put_gap = put_gap};
  bool done = put_map(&map, self, 0) && xh_put_working_set_csv(self->curve_output, heat);
  if (done)
    put_sections_csv(self->sections_output, heat);
  for (size_t i = 1; done && i < self->map_count; i++)
    done = put_map(&map, self, i);
  free(map.blocks.items);
  return done;
}
