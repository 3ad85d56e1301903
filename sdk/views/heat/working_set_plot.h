/* The curves of a working set and their plot, for one run and for two. */
#ifndef WORKING_SET_PLOT_H
#define WORKING_SET_PLOT_H

#include "heat_coverage.h"

#include <xhost/kit/units.h>
#include <xhost/views/working_set.h>

enum { LINES, SMALL_PAGES, HUGE_PAGES, GRAIN_COUNT };
enum { VERDICT_SHARE = 2, SHARE_COUNT = 5 };
enum { PLOT_TOP = 8, PLOT_HEIGHT = 360, PLOT_PANEL_HEIGHT = PLOT_TOP + PLOT_HEIGHT + 42 };
enum { TABLE_LEFT = 766, TABLE_WIDTH = 414 };

extern const struct working_set_grain {
  uint64_t size;
  const char *name;
  const char *colour;
} xh_working_set_grains[GRAIN_COUNT];

extern const struct working_set_share {
  unsigned thousandths;
  const char *name;
} xh_working_set_shares[SHARE_COUNT];

typedef struct working_set {
  xh_curve curves[GRAIN_COUNT];
  xh_heat_basis basis;
} working_set;

/* Fills in a zeroed set from a heat in cache lines. False when memory runs out. */
bool xh_working_set_init(working_set *set, const xh_heat *heat);
void xh_working_set_deinit(working_set *set);
uint64_t xh_working_set_blocks(const working_set *set, size_t grain, size_t share);
/* An estimate of how much of the execution is in lines that no sample hit. */
heat_portion xh_working_set_unseen(const working_set *set);

typedef struct block_change {
  xh_label before;
  xh_label after;
  xh_label change;
} block_change;

/* `sets` has both sides. */
block_change xh_working_set_change(const working_set *sets, size_t grain, size_t share);

#define PLOT_DASHES "stroke-dasharray=\"5 4\""

/* The curves of all sets but the last are dashed. */
void xh_put_working_set_plot(xh_output *out, const working_set *sets, size_t count,
                             const char *unit);
void xh_put_grid_line(xh_output *out, double x, double y, char direction, int length);

#endif
