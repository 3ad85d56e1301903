/* The numbers that tie the hottest functions to their cells. */
#ifndef HEAT_BADGES_H
#define HEAT_BADGES_H

#include "heat_grid.h"

enum { BADGE_RADIUS = 7, MOST_BADGES = 15 };

/* It shows `callout` + 1. */
void xh_put_badge(xh_output *out, double x, double y, size_t callout);
/* Numbers the cells from 1, so that no badge covers another. */
void xh_put_badges(xh_output *out, const heat_grid *grid, const uint64_t *cells, size_t count);

#endif
