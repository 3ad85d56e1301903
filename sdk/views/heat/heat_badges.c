#include "heat_badges.h"

#include <math.h>

typedef struct point {
  double x;
  double y;
} point;

typedef struct marks {
  const heat_grid *grid;
  const uint64_t *cells;
  size_t count;
} marks;

static point centre_of(const marks *state, size_t callout) {
  const heat_grid *grid = state->grid;
  uint64_t cell = state->cells[callout];
  return (point){xh_cell_x(grid, cell) + grid->cell_width / 2,
                 xh_cell_y(grid, cell) + grid->cell_height / 2.0};
}

static bool is_near(point a, point b, double distance) {
  return hypot(a.x - b.x, a.y - b.y) < distance;
}

// Large cells hold their badges. Beside small ones, a badge covers no cell that has one.
static bool is_free(const marks *state, const point *badges, size_t placed, point spot) {
  for (size_t i = 0; i < state->count; i++)
    if ((i < placed && is_near(spot, badges[i], 2 * BADGE_RADIUS)) ||
        (state->grid->cell_height < 3 * BADGE_RADIUS &&
         is_near(spot, centre_of(state, i), BADGE_RADIUS + 5)))
      return false;
  return spot.x >= 0 && spot.y >= (double)BADGE_RADIUS;
}

static point place_badge(const marks *state, const point *badges, size_t callout) {
  static const point ways[] = {{1, 0},    {-1, 0},    {0, 1},   {0, -1},
                               {.7, -.7}, {-.7, -.7}, {.7, .7}, {-.7, .7}};
  point cell = centre_of(state, callout);
  for (unsigned distance = 0;; distance += 2 * BADGE_RADIUS + 1)
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
      point spot = {cell.x + ways[i].x * distance, cell.y + ways[i].y * distance};
      if (is_free(state, badges, callout, spot))
        return spot;
    }
}

void xh_put_badge(xh_output *out, double x, double y, size_t callout) {
  xh_printf(out,
            "<g transform=\"translate(%.1f %.1f)\"><circle r=\"%u\" fill=\"#24292f\" "
            "stroke=\"#fff\" stroke-width=\".8\"/><text y=\"3.2\" fill=\"#fff\" font-size=\"9\" "
            "text-anchor=\"middle\">%zu</text></g>\n",
            x, y, BADGE_RADIUS, callout + 1);
}

void xh_put_badges(xh_output *out, const heat_grid *grid, const uint64_t *cells, size_t count) {
  const marks *state = &(marks){grid, cells, count};
  point badges[MOST_BADGES];
  xh_put(out, "<g pointer-events=\"none\">\n");
  for (size_t i = 0; i < state->count; i++) {
    point cell = centre_of(state, i);
    badges[i] = place_badge(state, badges, i);
    xh_printf(
        out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"currentColor\" stroke-width=\"1.2\"/>\n",
        fmax(fmin(badges[i].x, cell.x + grid->cell_width / 2), cell.x - grid->cell_width / 2),
        fmax(fmin(badges[i].y, cell.y + grid->cell_height / 2.0), cell.y - grid->cell_height / 2.0),
        badges[i].x, badges[i].y);
  }
  for (size_t i = 0; i < state->count; i++)
    xh_put_badge(out, badges[i].x, badges[i].y, i);
  xh_put(out, "</g>\n");
}
