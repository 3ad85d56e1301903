#include "heat_grid.h"

enum { USUAL_MOST_CELLS = 6000, FEWEST_COLUMNS = 16, MOST_COLUMNS = 128 };
enum { LONGEST_DRAWN_GAP = 4, CELLS_PER_ROW_ALLOWED = 48, FEWEST_ROWS_ALLOWED = 8 };
enum { LOWEST_CELL = 5, HIGHEST_CELL = 28 };

static uint64_t count_cells(const xh_spans *cells) {
  uint64_t count = 0;
  for (size_t i = 0; i < cells->count; i++)
    count += xh_span_blocks(&cells->items[i]);
  return count;
}

// Stops early, once there are more rows than `limit`.
static bool list_rows(heat_grid *grid, size_t limit) {
  grid->rows.count = 0;
  uint64_t next = 0;
  for (size_t i = 0; i < grid->cells.count; i++) {
    const xh_span *span = &grid->cells.items[i];
    uint64_t first = span->first / grid->columns;
    bool skips = i && first > next && first - next > LONGEST_DRAWN_GAP;
    if (i == 0 || skips)
      next = first;
    for (; next <= span->last / grid->columns; next++, skips = false) {
      if (grid->rows.count > limit)
        return true;
      if (!XH_PUSH(grid->rows, (heat_row){.number = next, .follows_gap = skips}))
        return false;
    }
  }
  return true;
}

// Unless the user chose, rows are as short as leaves the picture wider than it is high.
static bool choose_columns(heat_grid *grid, unsigned wanted, size_t most_rows) {
  for (grid->columns = wanted ? wanted : FEWEST_COLUMNS;; grid->columns *= 2) {
    if (!list_rows(grid, most_rows))
      return false;
    if (wanted || grid->columns == MOST_COLUMNS ||
        (grid->rows.count <= grid->columns && grid->rows.count <= most_rows))
      return true;
  }
}

static bool double_cells(heat_grid *grid) {
  xh_spans larger = {0};
  bool done = xh_merge_blocks(&larger, &grid->cells, 2);
  free(grid->cells.items);
  grid->cells = larger;
  grid->blocks_per_cell *= 2;
  grid->cell_size *= 2;
  return done;
}

static void place_rows(heat_grid *grid) {
  grid->height = 0;
  grid->cell_width = (double)GRID_WIDTH / grid->columns;
  unsigned height = GRID_WIDTH / grid->columns;
  grid->cell_height = height < LOWEST_CELL    ? LOWEST_CELL
                      : height > HIGHEST_CELL ? HIGHEST_CELL
                                              : height;
  for (size_t i = 0; i < grid->rows.count; i++) {
    heat_row *row = &grid->rows.items[i];
    row->y = grid->height + (row->follows_gap ? GRID_GAP : 0);
    grid->height = row->y + grid->cell_height;
  }
}

static bool fit(heat_grid *grid, const xh_heat_picture *picture, uint64_t least_cell_size) {
  size_t most_cells = picture->most_cells ? picture->most_cells : USUAL_MOST_CELLS;
  size_t most_rows = most_cells / CELLS_PER_ROW_ALLOWED + FEWEST_ROWS_ALLOWED;
  for (;;) {
    if (!choose_columns(grid, picture->columns, most_rows))
      return false;
    bool fits = grid->cell_size >= least_cell_size && grid->rows.count <= most_rows &&
                count_cells(&grid->cells) <= most_cells;
    // A few cells of the largest size cover all addresses, and always fit the rows.
    if (fits || grid->cell_size > UINT64_MAX / 4)
      break;
    if (!double_cells(grid))
      return false;
  }
  place_rows(grid);
  return true;
}

bool xh_heat_grid_init(heat_grid *grid, const xh_heat *heat, const xh_heat_picture *picture) {
  grid->blocks_per_cell = 1;
  grid->cell_size = heat->settings.block_size;
  return xh_merge_blocks(&grid->cells, &heat->blocks, 1) && fit(grid, picture, 0);
}

bool xh_match_heat_grids(heat_grid *one, heat_grid *other, const xh_heat_picture *picture) {
  xh_heat_picture common = *picture;
  common.columns = one->columns > other->columns ? one->columns : other->columns;
  do {
    if (!fit(one, &common, other->cell_size) || !fit(other, &common, one->cell_size))
      return false;
  } while (one->cell_size != other->cell_size);
  return true;
}

static int by_number(const void *number, const void *row) {
  return XH_COMPARE(*(const uint64_t *)number, ((const heat_row *)row)->number);
}

unsigned xh_cell_y(const heat_grid *grid, uint64_t cell) {
  uint64_t number = cell / grid->columns;
  const heat_row *row =
      bsearch(&number, grid->rows.items, grid->rows.count, sizeof *row, by_number);
  return row->y;
}

double xh_cell_x(const heat_grid *grid, uint64_t cell) {
  return (double)(cell % grid->columns) * grid->cell_width;
}

void xh_heat_grid_deinit(heat_grid *grid) {
  free(grid->cells.items);
  free(grid->rows.items);
}
