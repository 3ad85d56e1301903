/* The heat of a binary before and after a change. All of this is [finish], unless it says
 * otherwise, and needs XH_WANT_RANGES. */
#ifndef XHOST_VIEWS_HEAT_CHANGE_H
#define XHOST_VIEWS_HEAT_CHANGE_H

#include <xhost/views/heat.h>

XH_BEGIN_KIT

typedef struct xh_heat_baseline {
  xh_array inputs;   /* of xh_string: none or one, once it is checked */
  xh_array binaries; /* of xh_string, each as for -m; if empty, the run's own */
} xh_heat_baseline;

/* The options for a plugin whose state has xh_heat_baseline in `field`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member's name. */
#define XH_HEAT_BASELINE_OPTIONS(state_type, field)                                                \
  {XH_OPTION("baseline", XH_INPUT_PATH, state_type, field.inputs), .letter = 'b',                  \
   .values = "INPUT", .flags = XH_OPTION_REPEATS | XH_OPTION_INPUTS,                               \
   .help = "a run from before the change, to compare with"},                                       \
  {                                                                                                \
    XH_OPTION("baseline-binary", XH_INPUT_PATH, state_type, field.binaries),                       \
        .values = "FILE", .flags = XH_OPTION_REPEATS | XH_OPTION_BINARY,                           \
        .help = "as -m, for the baseline; without it the baseline uses -m"                         \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* For `start`: XH_OK, or XH_BAD_USAGE after reporting it. `has_room` tells whether the chosen
 * format can show two sides. */
int32_t xh_check_heat_baseline(const xh_host *host, const xh_heat_baseline *baseline,
                               bool has_room);

enum { XH_BEFORE, XH_AFTER, XH_SIDE_COUNT };

typedef struct xh_heat_change {
  xh_heat sides[XH_SIDE_COUNT];
  const xh_host *analysis; /* of the baseline */
  char verdict[256];       /* one line on the pages and cache lines that hold 99% */
} xh_heat_change;

/* Reads the baseline, and counts both sides as xh_heat_count_chosen does. Where it can, it counts
 * them on one basis, and else it warns. XH_OK, or XH_FAILED after reporting why. Call
 * xh_heat_change_deinit in either case. */
int32_t xh_heat_change_init(xh_heat_change *change, const xh_host *host,
                            const xh_heat_baseline *baseline, const xh_heat_settings *settings);
void xh_heat_change_deinit(xh_heat_change *change);

/* "Before" or "After" */
const char *xh_side_name(size_t side);

/* A scale for `spans` on which a level stands for the same share of the total as on the scale for
 * `others`. Neither may be empty. */
xh_heat_scale xh_heat_scale_beside(const xh_spans *spans, const xh_spans *others,
                                   bool starts_at_one);

/* Each of these is false when memory runs out. */

/* Plain text: "Before: BINARY", what was counted, and what was not. */
bool xh_put_heat_side(xh_output *out, const xh_heat_change *change, size_t side);
/* Plain text: the verdict and the caption. */
bool xh_put_heat_verdict(xh_output *out, const xh_heat_change *change);
/* Both maps, with the same cells and colours. */
bool xh_put_heat_change_svg(xh_output *out, const xh_heat_change *change,
                            const xh_heat_picture *picture);
/* As in <xhost/views/working_set.h>, for both sides, which must be counted in cache lines. */
bool xh_put_working_set_change_table(xh_output *out, const xh_heat_change *change);
bool xh_put_working_set_change_svg(xh_output *out, const xh_heat_change *change, bool is_embedded);

XH_END_KIT
#endif
