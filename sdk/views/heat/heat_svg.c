#include "heat_canvas.h"
#include "heat_grid.h"

#include <inttypes.h>
#include <math.h>
#include <xhost/kit/units.h>

enum { GRID_LEFT = 136, GRID_TOP = 50, CALLOUT_LEFT = GRID_WIDTH + 20 };
enum { LINE_HEIGHT = 18, BADGE_RADIUS = 7 };
enum { MOST_CALLOUTS = 15, MOST_SECTIONS = 6, NAMES_PER_CELL = 3 };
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

typedef struct point {
  double x;
  double y;
} point;

typedef struct drawing {
  xh_output *out;
  const xh_heat *heat;
  heat_grid grid;
  xh_heat_scale scale;
  xh_breakdown functions;
  xh_part_total callouts[MOST_CALLOUTS];
  size_t callout_count;
  xh_part_total sections[MOST_SECTIONS];
  size_t section_count;
} drawing;

static int by_number(const void *number, const void *row) {
  return XH_COMPARE(*(const uint64_t *)number, ((const heat_row *)row)->number);
}

static unsigned y_of(const heat_grid *grid, uint64_t cell) {
  uint64_t number = cell / grid->columns;
  const heat_row *row =
      bsearch(&number, grid->rows.items, grid->rows.count, sizeof *row, by_number);
  return row->y;
}

static double x_of(const heat_grid *grid, uint64_t cell) {
  return (double)(cell % grid->columns) * grid->cell_width;
}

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
              x_of(grid, column) + 3, xh_size_label(column * grid->cell_size).text,
              x_of(grid, column));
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
    free_from = row->y + LINE_HEIGHT;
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
      xh_printf(state->out, "<rect x=\"%g\" y=\"%u\" width=\"%g\" height=\"%g\">", x_of(grid, cell),
                y_of(grid, cell), grid->cell_width - seam, grid->cell_height - seam);
      put_hover_text(state, span, cell);
      xh_put(state->out, "</rect>\n");
    }
  }
  xh_put(state->out, "</g>\n");
}

static point centre_of_peak(const drawing *state, size_t callout) {
  const heat_grid *grid = &state->grid;
  const xh_part *function = &state->functions.parts.items[state->callouts[callout].part];
  uint64_t cell = function->peak_block / grid->blocks_per_cell;
  return (point){x_of(grid, cell) + grid->cell_width / 2,
                 y_of(grid, cell) + grid->cell_height / 2.0};
}

static bool is_near(point a, point b, double distance) {
  return hypot(a.x - b.x, a.y - b.y) < distance;
}

// Large cells hold their badges. Beside small ones, a badge covers no cell that has one.
static bool is_free(const drawing *state, const point *badges, size_t placed, point spot) {
  for (size_t i = 0; i < state->callout_count; i++)
    if ((i < placed && is_near(spot, badges[i], 2 * BADGE_RADIUS)) ||
        (state->grid.cell_height < 3 * BADGE_RADIUS &&
         is_near(spot, centre_of_peak(state, i), BADGE_RADIUS + 5)))
      return false;
  return spot.x >= 0 && spot.y >= (double)BADGE_RADIUS;
}

static point place_badge(const drawing *state, const point *badges, size_t callout) {
  static const point ways[] = {{1, 0},    {-1, 0},    {0, 1},   {0, -1},
                               {.7, -.7}, {-.7, -.7}, {.7, .7}, {-.7, .7}};
  point cell = centre_of_peak(state, callout);
  for (unsigned distance = 0;; distance += 2 * BADGE_RADIUS + 1)
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
      point spot = {cell.x + ways[i].x * distance, cell.y + ways[i].y * distance};
      if (is_free(state, badges, callout, spot))
        return spot;
    }
}

static void put_badge(xh_output *out, point centre, size_t callout) {
  xh_printf(out,
            "<g transform=\"translate(%.1f %.1f)\"><circle r=\"%u\" fill=\"#24292f\" "
            "stroke=\"#fff\" stroke-width=\".8\"/><text y=\"3.2\" fill=\"#fff\" font-size=\"9\" "
            "text-anchor=\"middle\">%zu</text></g>\n",
            centre.x, centre.y, BADGE_RADIUS, callout + 1);
}

// Each of the hottest functions has its number at its hottest cell.
static void put_badges(const drawing *state) {
  const heat_grid *grid = &state->grid;
  point badges[MOST_CALLOUTS];
  xh_put(state->out, "<g pointer-events=\"none\">\n");
  for (size_t i = 0; i < state->callout_count; i++) {
    point cell = centre_of_peak(state, i);
    badges[i] = place_badge(state, badges, i);
    xh_printf(
        state->out,
        "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"currentColor\" stroke-width=\"1.2\"/>\n",
        fmax(fmin(badges[i].x, cell.x + grid->cell_width / 2), cell.x - grid->cell_width / 2),
        fmax(fmin(badges[i].y, cell.y + grid->cell_height / 2.0), cell.y - grid->cell_height / 2.0),
        badges[i].x, badges[i].y);
  }
  for (size_t i = 0; i < state->callout_count; i++)
    put_badge(state->out, badges[i], i);
  xh_put(state->out, "</g>\n");
}

static void put_callouts(const drawing *state) {
  xh_output *out = state->out;
  if (state->callout_count)
    xh_printf(out, "<text x=\"%u\" y=\"-7\" font-size=\"12\" font-weight=\"600\">%s</text>\n",
              CALLOUT_LEFT, "Hottest functions");
  for (unsigned i = 0; i < state->callout_count; i++) {
    unsigned y = i * LINE_HEIGHT + LINE_HEIGHT / 2;
    put_badge(out, (point){CALLOUT_LEFT + BADGE_RADIUS, y}, i);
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
  for (size_t i = 0; i < state->section_count; i++, y += LINE_HEIGHT) {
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
  state->scale = xh_heat_scale_of(&state->grid.cells, false);
  state->callout_count =
      xh_hottest_parts(&state->functions, 0, UINT64_MAX, state->callouts, MOST_CALLOUTS);
  state->section_count =
      xh_hottest_parts(&state->heat->sections, 0, UINT64_MAX, state->sections, MOST_SECTIONS);
  unsigned callouts_height = (unsigned)state->callout_count * LINE_HEIGHT;
  unsigned map_height = state->grid.height + (unsigned)state->section_count * LINE_HEIGHT + 12;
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

bool xh_put_heat_svg(xh_output *out, const xh_heat *heat, const xh_heat_picture *picture) {
  drawing state = {.heat = heat};
  bool done =
      xh_heat_grid_init(&state.grid, heat, picture) && xh_heat_by_function(&state.functions, heat);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas);
    xh_draw_heat_heading(&canvas, heat, "Code heatmap");
    if (!picture->is_embedded)
      xh_draw_heat_caption(&canvas, heat);
    draw(&state, &canvas);
    done = xh_heat_canvas_finish(&canvas, out, "Code heatmap", picture->is_embedded);
  }
  xh_heat_grid_deinit(&state.grid);
  xh_breakdown_deinit(&state.functions);
  return done;
}
