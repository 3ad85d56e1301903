// The maps for people, from fine to coarse, so that a terminal is left showing the overview.
#include "heatmap.h"
#include "rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/names.h>
#include <xhost/kit/table.h>

enum { USUAL_LINE_SIZE = 64, SHORTEST_LINE = 16, COLUMNS_PER_MARK = 16, LONGEST_DRAWN_GAP = 1 };
enum { USUAL_NAME_WIDTH = 60, LEAST_NAME_WIDTH = 12, FUNCTIONS_LISTED = 10 };

#define RESET "\033[0m"

static const char *const colours[] = {"\033[0;34m", "\033[0;94m",   "\033[0;36m", "\033[0;32m",
                                      "\033[0;33m", "\033[0;1;31m", "\033[0;2m"};

typedef struct layout {
  xh_breakdown functions;
  bool shows_levels;
  size_t name_width; // 0 if a row has no room for one
} layout;

static char level_text(const layout *its, uint32_t section, unsigned level) {
  return (char)(its->shows_levels ? (char)('1' + level) : section_letter(section, level));
}

static char cell_text(const text_map *map, const xh_span *span, uint64_t block, unsigned level) {
  (void)block;
  return level_text(map->layout, span->part, level);
}

static void reset_colour(text_map *map) {
  xh_put(map->out, map->colour ? RESET : "");
  map->colour = NULL;
}

// A row ends with its hottest function and, if the cells do not tell, its hottest section.
static void put_row_end(text_map *map, uint64_t row) {
  const layout *its = map->layout;
  uint64_t blocks = map->line_size * (map->block_size / map->heat->settings.block_size);
  uint64_t first = row * blocks, last = xh_add_saturating(first, blocks - 1);
  xh_part_total hottest;
  reset_colour(map);
  if (its->shows_levels && xh_hottest_parts(&map->heat->sections, first, last, &hottest, 1))
    xh_printf(map->out, " %c", section_letter(hottest.part, 0));
  if (its->name_width && xh_hottest_parts(&its->functions, first, last, &hottest, 1)) {
    const xh_part *function = &its->functions.parts.items[hottest.part];
    xh_put_char(map->out, ' ');
    xh_put_fitted(map->out, xh_heat_function_name(map->heat, function), its->name_width);
  }
}

static size_t margin_of(const text_map *map) { return (size_t)map->address_digits + 4; }

static void put_gap(text_map *map, uint64_t rows) {
  xh_put_repeated(map->out, ' ', margin_of(map));
  xh_printf(map->out, "(nothing in %s)\n",
            xh_size_label(rows * map->line_size * map->block_size).text);
}

static void put_legend(text_map *map) {
  xh_printf(map->out, "\n%s per %s:", xh_heat_unit(map->heat), xh_size_label(map->block_size).text);
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++) {
    xh_put(map->out, "  ");
    set_colour(map, level);
    xh_put_char(map->out, level_text(map->layout, 'x' - 'a', level));
    reset_colour(map);
    xh_printf(map->out, " \xe2\x89\xa4 %s", xh_count_label(map->scale.limits[level]).text);
  }
  xh_put_char(map->out, '\n');
}

static void put_ruler(text_map *map) {
  size_t padding = margin_of(map);
  for (uint64_t column = 0; column < map->line_size; column += COLUMNS_PER_MARK) {
    char mark[24];
    size_t length = (size_t)snprintf(mark, sizeof mark, "+0x%" PRIx64, column * map->block_size);
    xh_put_repeated(map->out, ' ', padding);
    xh_put(map->out, mark);
    padding = length < COLUMNS_PER_MARK ? COLUMNS_PER_MARK - length : 1;
  }
  xh_put_char(map->out, '\n');
}

static bool put_maps(text_map *map, const heatmap *self) {
  for (size_t i = 0; i < self->map_count; i++) {
    if (!zoom_map(map, self->block_sizes[i]))
      return false;
    if (i && map->blocks.count == 1 && xh_span_blocks(map->blocks.items) == 1)
      break; // one cell shows nothing
    put_legend(map);
    put_ruler(map);
    put_rows(map);
  }
  return true;
}

static bool put_functions(xh_output *out, const xh_heat *heat, const xh_breakdown *functions) {
  xh_part_total hottest[FUNCTIONS_LISTED];
  size_t count = xh_hottest_parts(functions, 0, UINT64_MAX, hottest, FUNCTIONS_LISTED);
  if (!count)
    return true;
  xh_table *table =
      xh_table_create(heat->basis == XH_HEAT_OF_SAMPLES ? "samples|share|address|size|<function"
                                                        : "hits|share|address|size|<function");
  for (size_t i = 0; i < count; i++) {
    const xh_part *function = &functions->parts.items[hottest[i].part];
    xh_table_cell(table, xh_count_label(function->total).text);
    xh_table_cell(table, xh_share_label((double)function->total, (double)heat->total).text);
    xh_table_cellf(table, "0x%" PRIx64, function->address);
    xh_table_cell(table, xh_size_label(function->end - function->address).text);
    xh_table_cell(table, xh_heat_function_name(heat, function));
  }
  xh_put_char(out, '\n');
  return xh_table_finish(table, out);
}

static void fit_to_output(text_map *map, layout *its, const heatmap *self) {
  const xh_heat *heat = map->heat;
  uint64_t highest = heat->blocks.items[heat->blocks.count - 1].last * heat->settings.block_size;
  for (map->address_digits = 4; map->address_digits < 16 && highest >> 4 * map->address_digits;)
    map->address_digits++;
  size_t columns = map->out->columns, others = margin_of(map) + 1 + (its->shows_levels ? 2 : 0);
  map->line_size = self->line_size ? self->line_size : USUAL_LINE_SIZE;
  while (!self->line_size && columns && others + map->line_size > columns &&
         map->line_size > SHORTEST_LINE)
    map->line_size /= 2;
  size_t used = others + (size_t)map->line_size;
  its->name_width = !columns                             ? USUAL_NAME_WIDTH
                    : columns >= used + LEAST_NAME_WIDTH ? columns - used
                                                         : 0;
}

static bool put_body(xh_output *out, const heatmap *self, const xh_heat *heat,
                     const xh_heat *other) {
  bool has_colour = out->flags & XH_OUTPUT_COLOUR;
  layout its = {.shows_levels =
                    self->cells == CELLS_AUTO ? !has_colour : self->cells == CELLS_LEVELS};
  text_map map = {.out = out,
                  .heat = heat,
                  .other = other,
                  .colours = has_colour ? colours : NULL,
                  .longest_drawn_gap = LONGEST_DRAWN_GAP,
                  .layout = &its,
                  .cell_text = cell_text,
                  .put_row_end = put_row_end,
                  .put_gap = put_gap};
  fit_to_output(&map, &its, self);
  bool done = xh_heat_by_function(&its.functions, heat) && put_maps(&map, self) &&
              put_sections_table(out, heat) && put_functions(out, heat, &its.functions);
  free(map.blocks.items);
  xh_breakdown_deinit(&its.functions);
  return done;
}

bool put_text(xh_output *out, const heatmap *self, const xh_heat *heat) {
  xh_put_heat_heading(out, heat, "Code heatmap");
  return xh_put_heat_coverage(out, heat) && put_body(out, self, heat, NULL) &&
         xh_put_heat_caption(out, heat);
}

bool put_change_text(xh_output *out, const heatmap *self, const xh_heat_change *change) {
  xh_put(out, "Code heatmap, before and after\n");
  bool done = true;
  for (size_t side = 0; done && side < XH_SIDE_COUNT; side++) {
    xh_put_char(out, '\n');
    done = xh_put_heat_side(out, change, side) &&
           put_body(out, self, &change->sides[side], &change->sides[!side]);
  }
  return done && xh_put_heat_verdict(out, change);
}
