/* The working-set curve: how much of the count the hottest blocks hold. */
#ifndef XHOST_DRAFT_WORKING_SET_H
#define XHOST_DRAFT_WORKING_SET_H

#include <xhost/draft/heat.h>

XH_BEGIN_KIT

/* Blocks that all have one count. The sums take in the hotter groups too. */
typedef struct xh_curve_group {
  uint64_t count;
  uint64_t blocks_so_far;
  uint64_t total_so_far;
} xh_curve_group;

typedef struct xh_curve {
  uint64_t block_size;
  uint64_t blocks;
  uint64_t total;
  XH_VECTOR(xh_curve_group) groups; /* hottest first */
} xh_curve;

/* Fills in a zeroed curve. Larger blocks than the heat's add up its own, and `block_size` must be a
 * multiple of them. False when memory runs out. */
bool xh_curve_init(xh_curve *curve, const xh_heat *heat, uint64_t block_size);
void xh_curve_deinit(xh_curve *curve);
/* The fewest blocks that hold that many thousandths of the total. */
uint64_t xh_curve_blocks_for(const xh_curve *curve, unsigned thousandths);
/* What that many of the hottest blocks hold. */
uint64_t xh_curve_total_in(const xh_curve *curve, uint64_t blocks);

/* Each of these needs a heat with a total above 0, and is false when memory runs out. All but the
 * first need it in cache lines. */

/* The curve, with one row for each block. */
bool xh_put_working_set_csv(xh_output *out, const xh_heat *heat);
/* The size, cache lines and pages that hold 50, 90, 99, 99.9 and 100% of the count. */
bool xh_put_working_set_table(xh_output *out, const xh_heat *heat);
/* The curves and that table, in some 20 KB. `is_embedded` is as in xh_heat_picture. */
bool xh_put_working_set_svg(xh_output *out, const xh_heat *heat, bool is_embedded);

XH_END_KIT
#endif
