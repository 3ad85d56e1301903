/* Where the heatmap picture puts each block. */
#ifndef HEAT_GRID_H
#define HEAT_GRID_H

#include <xhost/views/heat.h>

/* Row n shows the cells from n * columns on. */
typedef struct heat_row {
  uint64_t number;
  unsigned y;
  bool follows_gap;
} heat_row;

typedef struct heat_grid {
  uint64_t blocks_per_cell;
  uint64_t cell_size; /* in bytes */
  unsigned columns;
  double cell_width;
  unsigned cell_height;
  unsigned height;
  xh_spans cells;
  XH_VECTOR(heat_row) rows; /* long stretches of empty ones are left out */
} heat_grid;

enum { GRID_WIDTH = 704, GRID_GAP = 12 };

/* Fills in a zeroed grid with the smallest cells that fit. False when memory runs out. */
bool xh_heat_grid_init(heat_grid *grid, const xh_heat *heat, const xh_heat_picture *picture);
/* Gives two grids of one block size the same cells and columns. */
bool xh_match_heat_grids(heat_grid *one, heat_grid *other, const xh_heat_picture *picture);
void xh_heat_grid_deinit(heat_grid *grid);

/* The top left corner of a cell in one of the rows. */
double xh_cell_x(const heat_grid *grid, uint64_t cell);
unsigned xh_cell_y(const heat_grid *grid, uint64_t cell);

#endif
