#include "heat_badges.h"
#include "heat_canvas.h"

#include <inttypes.h>
#include <xhost/kit/units.h>

enum { GRID_LEFT = 136, GRID_TOP = 50, CALLOUT_LEFT = GRID_WIDTH + 20 };
enum { MOST_SECTIONS = 6, NAMES_PER_CELL = 3 };
enum { HOVER_WIDTH = 72, CALLOUT_WIDTH = 40, SECTION_WIDTH = 24, LONGEST_NAME = 400 };

// The cool levels are translucent, so they fade into a light page and into a dark one.
static const char *const paints[XH_HEAT_LEVELS] = {
    "fill=\"#4a8fe0\" fill-opacity=\".38\"",
    "fill=\"#4a8fe0\" fill-opacity=\".8\"",
    "fill=\"#35b597\"",
    "fill=\"#ecc833\"",
    "fill=\"#f58a1f\"",
    "fill=\"#e5202e\"",
};

typedef struct drawing {
  xh_output *out;
  const xh_heat *heat;
  heat_grid grid;
  xh_heat_scale scale;
  xh_breakdown functions;
  xh_part_total callouts[MOST_BADGES];
  size_t callout_count;
  xh_part_total sections[MOST_SECTIONS];
  size_t section_count;
} drawing;

static void put_share(const drawing *state, uint64_t count) {
  double percent = 100 * (double)count / (double)state->heat->total;
  xh_printf(state->out, percent < 0.01 ? "&lt;0.01%%" : percent < 1 ? "%.2f%%" : "%.1f%%", percent);
}

static void put_function(const drawing *state, xh_part_total entry, size_t width) {
  const xh_part *function = &state->functions.parts.items[entry.part];
  xh_put_fitted_xml(state->out, xh_heat_function_name(state->heat, function), width);
}

static void put_legend(const drawing *state) {
  xh_output *out = state->out;
  xh_put(out, "<g font-size=\"12\">");
  xh_printf(out, "<text x=\"%u\" y=\"11\">%s per %s</text>\n", CANVAS_MARGIN,
            xh_heat_unit(state->heat), xh_size_label(state->grid.cell_size).text);
  size_t x = GRID_LEFT + 24;
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++) {
    uint64_t low = level ? state->scale.limits[level - 1] + 1 : state->scale.least;
    xh_label high = xh_count_label(state->scale.limits[level]);
    xh_printf(
        out,
        "<rect x=\"%zu\" width=\"14\" height=\"14\" %s/><text x=\"%zu\" y=\"11\">%s%s</text>\n", x,
        paints[level], x + 19, low < state->scale.limits[level] ? "\xe2\x89\xa4 " : "", high.text);
    x += 56 + 8 * strlen(high.text);
  }
  xh_put(out, "</g>\n");
}

static void put_rulers(const drawing *state) {
  const heat_grid *grid = &state->grid;
  xh_put(state->out, "<g " CANVAS_MONOSPACE " opacity=\".7\">\n");
  for (unsigned column = 0; column < grid->columns; column += (grid->columns + 7) / 8)
    xh_printf(state->out,
              "<text x=\"%.1f\" y=\"-7\">+%s</text><rect x=\"%.1f\" y=\"-16\" width=\".6\" "
              "height=\"14\"/>\n",
              xh_cell_x(grid, column) + 3, xh_size_label(column * grid->cell_size).text,
              xh_cell_x(grid, column));
  unsigned free_from = 0;
  for (size_t i = 0; i < grid->rows.count; i++) {
    const heat_row *row = &grid->rows.items[i];
    if (row->follows_gap)
      xh_printf(state->out,
                "<path d=\"M0 %uh%u\" stroke=\"currentColor\" stroke-dasharray=\"1 5\"/>\n",
                row->y - GRID_GAP / 2, GRID_WIDTH);
    uint64_t rows_per_label = grid->cell_height > 20 ? 1 : grid->cell_height > 10 ? 2 : 8;
    if (row->y < free_from || (i && !row->follows_gap && row->number % rows_per_label))
      continue;
    xh_printf(state->out, "<text x=\"-8\" y=\"%u\" text-anchor=\"end\">0x%" PRIx64 "</text>\n",
              row->y + grid->cell_height / 2 + 4, row->number * grid->columns * grid->cell_size);
    free_from = row->y + CANVAS_LINE;
  }
  xh_put(state->out, "</g>\n");
}

static bool holds_code(const drawing *state, uint64_t cell) {
  const xh_breakdown *sections = &state->heat->sections;
  uint64_t size = state->grid.cell_size;
  return !sections->parts.count || xh_part_at(sections, cell * size) != XH_NONE ||
         xh_part_at(sections, cell * size + size - 1) != XH_NONE;
}

// Grey wherever there is code, so that cold code differs from none.
static void put_cold_code(const drawing *state) {
  const heat_grid *grid = &state->grid;
  xh_put(state->out, "<path opacity=\".07\" d=\"");
  for (size_t i = 0; i < grid->rows.count; i++) {
    const heat_row *row = &grid->rows.items[i];
    for (unsigned from = 0, to; from < grid->columns; from = to + 1) {
      for (to = from; to < grid->columns && holds_code(state, row->number * grid->columns + to);)
        to++;
      if (to > from)
        xh_printf(state->out, "M%g %uH%gv%uH%gz", from * grid->cell_width, row->y,
                  to * grid->cell_width, grid->cell_height, from * grid->cell_width);
    }
  }
  xh_put(state->out, "\"/>\n");
}

static void put_hover_text(const drawing *state, const xh_span *span, uint64_t cell) {
  xh_output *out = state->out;
  xh_printf(out, "<title>0x%" PRIx64 " ", cell * state->grid.cell_size);
  xh_put_fitted_xml(out,
                    span->part == XH_NONE ? "[unmapped]"
                                          : state->heat->sections.parts.items[span->part].name,
                    SECTION_WIDTH);
  xh_printf(out, ": %s (", xh_count_label(span->count).text);
  put_share(state, span->count);
  xh_put_char(out, ')');
  xh_part_total hottest[NAMES_PER_CELL];
  uint64_t blocks = state->grid.blocks_per_cell;
  uint64_t last = xh_add_saturating(cell * blocks, blocks - 1);
  size_t count = xh_hottest_parts(&state->functions, cell * blocks, last, hottest, NAMES_PER_CELL);
  for (size_t i = 0; i < count; i++) {
    xh_printf(out, "\n%s ", xh_count_label(hottest[i].total).text);
    put_function(state, hottest[i], HOVER_WIDTH);
  }
  xh_put(out, "</title>");
}

static void put_cells(const drawing *state, unsigned level) {
  const heat_grid *grid = &state->grid;
  double seam = grid->cell_width >= 10 ? 1 : 0;
  xh_printf(state->out, "<g %s shape-rendering=\"crispEdges\">\n", paints[level]);
  for (size_t i = 0; i < grid->cells.count; i++) {
    const xh_span *span = &grid->cells.items[i];
    if (xh_heat_level(&state->scale, span->count) != level)
      continue;
    for (uint64_t cell = span->first; cell <= span->last; cell++) {
      xh_printf(state->out, "<rect x=\"%g\" y=\"%u\" width=\"%g\" height=\"%g\">",
                xh_cell_x(grid, cell), xh_cell_y(grid, cell), grid->cell_width - seam,
                grid->cell_height - seam);
      put_hover_text(state, span, cell);
      xh_put(state->out, "</rect>\n");
    }
  }
  xh_put(state->out, "</g>\n");
}

// Each of the hottest functions has its number at its hottest cell.
static void put_badges(const drawing *state) {
  uint64_t cells[MOST_BADGES] = {0};
  for (size_t i = 0; i < state->callout_count; i++)
    cells[i] = state->functions.parts.items[state->callouts[i].part].peak_block /
               state->grid.blocks_per_cell;
  xh_put_badges(state->out, &state->grid, cells, state->callout_count);
}

static void put_callouts(const drawing *state) {
  xh_output *out = state->out;
  if (state->callout_count)
    xh_printf(out, "<text x=\"%u\" y=\"-7\" font-size=\"12\" font-weight=\"600\">%s</text>\n",
              CALLOUT_LEFT, "Hottest functions");
  for (unsigned i = 0; i < state->callout_count; i++) {
    unsigned y = i * CANVAS_LINE + CANVAS_LINE / 2;
    xh_put_badge(out, CALLOUT_LEFT + BADGE_RADIUS, y, i);
    xh_put(out, "<g " CANVAS_MONOSPACE "><title>");
    put_function(state, state->callouts[i], LONGEST_NAME);
    xh_printf(out, "</title><text x=\"%u\" y=\"%u\" text-anchor=\"end\" font-weight=\"600\">",
              CALLOUT_LEFT + 58, y + 4);
    put_share(state, state->callouts[i].total);
    xh_printf(out, "</text><text x=\"%u\" y=\"%u\">", CALLOUT_LEFT + 65, y + 4);
    put_function(state, state->callouts[i], CALLOUT_WIDTH);
    xh_put(out, "</text></g>\n");
  }
}

static void put_sections(const drawing *state, unsigned y) {
  xh_output *out = state->out;
  uint64_t block_size = state->heat->settings.block_size;
  for (size_t i = 0; i < state->section_count; i++, y += CANVAS_LINE) {
    const xh_part *section = &state->heat->sections.parts.items[state->sections[i].part];
    xh_printf(out, "<text y=\"%u\" font-size=\"12\"><tspan font-weight=\"600\">", y);
    xh_put_fitted_xml(out, section->name, SECTION_WIDTH);
    xh_printf(out, "</tspan> at 0x%" PRIx64 ", %s: ", section->address,
              xh_size_label(section->end - section->address).text);
    put_share(state, section->total);
    xh_label used =
        xh_share_label((double)section->used_blocks, (double)xh_part_blocks(section, block_size));
    xh_printf(out, " of the %s, in %s of its %s blocks</text>\n", xh_heat_unit(state->heat),
              used.text, xh_size_label(block_size).text);
  }
}

static void draw(drawing *state, heat_canvas *canvas) {
  state->out = canvas->out;
  state->callout_count =
      xh_hottest_parts(&state->functions, 0, UINT64_MAX, state->callouts, MOST_BADGES);
  state->section_count =
      xh_hottest_parts(&state->heat->sections, 0, UINT64_MAX, state->sections, MOST_SECTIONS);
  unsigned callouts_height = (unsigned)state->callout_count * CANVAS_LINE;
  unsigned map_height = state->grid.height + (unsigned)state->section_count * CANVAS_LINE + 12;
  unsigned body = map_height > callouts_height ? map_height : callouts_height;

  xh_open_canvas_panel(canvas, GRID_TOP + body);
  put_legend(state);
  xh_printf(state->out, "<g transform=\"translate(%u %u)\">\n", GRID_LEFT, GRID_TOP);
  put_rulers(state);
  put_cold_code(state);
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++)
    put_cells(state, level);
  put_badges(state);
  put_callouts(state);
  put_sections(state, state->grid.height + 26);
  xh_put(state->out, "</g></g>\n");
}

static bool drawing_init(drawing *state, const xh_heat *heat, const xh_heat_picture *picture) {
  state->heat = heat;
  return xh_heat_grid_init(&state->grid, heat, picture) &&
         xh_heat_by_function(&state->functions, heat);
}

static void drawing_deinit(drawing *state) {
  xh_heat_grid_deinit(&state->grid);
  xh_breakdown_deinit(&state->functions);
}

bool xh_put_heat_svg(xh_output *out, const xh_heat *heat, const xh_heat_picture *picture) {
  drawing state = {0};
  bool done = drawing_init(&state, heat, picture);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas, "Code heatmap", picture->is_embedded);
    xh_draw_heat_heading(&canvas, heat);
    state.scale = xh_heat_scale_of(&state.grid.cells, false);
    draw(&state, &canvas);
    done = xh_heat_canvas_finish(&canvas, out);
  }
  drawing_deinit(&state);
  return done;
}

bool xh_put_heat_change_svg(xh_output *out, const xh_heat_change *change,
                            const xh_heat_picture *picture) {
  drawing maps[XH_SIDE_COUNT] = {0};
  bool done = drawing_init(&maps[XH_BEFORE], &change->sides[XH_BEFORE], picture) &&
              drawing_init(&maps[XH_AFTER], &change->sides[XH_AFTER], picture) &&
              xh_match_heat_grids(&maps[XH_BEFORE].grid, &maps[XH_AFTER].grid, picture);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas, "Code heatmap", picture->is_embedded);
    xh_draw_change_heading(&canvas, change);
    for (size_t side = 0; side < XH_SIDE_COUNT; side++) {
      xh_draw_side_heading(&canvas, change, side);
      maps[side].scale =
          xh_heat_scale_beside(&maps[side].grid.cells, &maps[!side].grid.cells, false);
      draw(&maps[side], &canvas);
    }
    done = xh_heat_canvas_finish(&canvas, out);
  }
  drawing_deinit(&maps[XH_BEFORE]);
  drawing_deinit(&maps[XH_AFTER]);
  return done;
}
