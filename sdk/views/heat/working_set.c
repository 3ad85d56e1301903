#include "heat_canvas.h"

#include <math.h>
#include <xhost/kit/table.h>
#include <xhost/kit/units.h>
#include <xhost/views/working_set.h>

enum { LINES, SMALL_PAGES, HUGE_PAGES, CURVE_COUNT };
enum { SHARE_COUNT = 5 };
enum { PLOT_LEFT = 64, PLOT_WIDTH = 666, PLOT_TOP = 8, PLOT_HEIGHT = 360 };
enum { PLOT_BOTTOM = PLOT_TOP + PLOT_HEIGHT, TABLE_LEFT = 766, TABLE_ROW = 28 };

static const struct grain {
  uint64_t size;
  const char *name;
  const char *colour;
} grains[CURVE_COUNT] = {{XH_CACHE_LINE, "cache lines", "#e5532d"},
                         {4096, "4 KiB pages", "#3b8bd9"},
                         {2 << 20, "2 MiB pages", "#2fa37c"}};

static const struct share {
  unsigned thousandths;
  const char *name;
} shares[SHARE_COUNT] = {{500, "50%"}, {900, "90%"}, {990, "99%"}, {999, "99.9%"}, {1000, "100%"}};

typedef struct working_set {
  xh_curve curves[CURVE_COUNT];
  unsigned widest_power; // the plot ends at a size of two to this
} working_set;

static bool measure(working_set *set, const xh_heat *heat) {
  for (size_t i = 0; i < CURVE_COUNT; i++)
    if (!xh_curve_init(&set->curves[i], heat, grains[i].size))
      return false;
  return true;
}

static void forget(working_set *set) {
  for (size_t i = 0; i < CURVE_COUNT; i++)
    xh_curve_deinit(&set->curves[i]);
}

static uint64_t blocks_for(const working_set *set, size_t curve, size_t share) {
  return xh_curve_blocks_for(&set->curves[curve], shares[share].thousandths);
}

// A row of the summary after its share: the size, then the blocks of each curve.
static xh_label figure(const working_set *set, size_t share, size_t column) {
  return column ? xh_count_label(blocks_for(set, column - 1, share))
                : xh_size_label(blocks_for(set, LINES, share) * XH_CACHE_LINE);
}

// By the Good-Turing estimate, the share of samples that are alone in their line is also the share
// of the execution in lines that no sample has hit. Empty if that spoils no row of the summary.
static xh_label unseen_share(const working_set *set, const xh_heat *heat) {
  const xh_curve *lines = &set->curves[LINES];
  const xh_curve_group *coldest = &lines->groups.items[lines->groups.count - 1];
  uint64_t alone = lines->blocks - (lines->groups.count > 1 ? coldest[-1].blocks_so_far : 0);
  if (heat->basis != XH_HEAT_OF_SAMPLES || coldest->count > 1 || alone <= lines->total / 1000)
    return (xh_label){""};
  return xh_share_label((double)alone, (double)lines->total);
}

#define UNSEEN_START "About %s of the execution is in lines that no sample hit,"
#define UNSEEN_END "so the last rows are too low. A longer recording finds more."

bool xh_put_working_set_table(xh_output *out, const xh_heat *heat) {
  working_set set = {0};
  xh_table *table = xh_table_create("share|size|cache lines|4 KiB pages|2 MiB pages");
  bool done = measure(&set, heat);
  for (size_t share = 0; done && share < SHARE_COUNT; share++) {
    xh_table_cell(table, shares[share].name);
    for (size_t column = 0; column <= CURVE_COUNT; column++)
      xh_table_cell(table, figure(&set, share, column).text);
  }
  done = done && xh_table_write(table, out);
  if (done && *unseen_share(&set, heat).text)
    xh_printf(out, "\n" UNSEEN_START "\n" UNSEEN_END "\n", unseen_share(&set, heat).text);
  xh_table_destroy(table);
  forget(&set);
  return done;
}

enum { NARROWEST_POWER = 6 };

static double x_of(const working_set *set, double bytes) {
  return (double)PLOT_LEFT + (double)PLOT_WIDTH * (log2(bytes) - (double)NARROWEST_POWER) /
                                 (set->widest_power - NARROWEST_POWER);
}

static double y_of(double share) { return (double)PLOT_BOTTOM - (double)PLOT_HEIGHT * share; }

static void put_grid_line(xh_output *out, double x, double y, char direction, int length) {
  xh_printf(out, "<path d=\"M%.1f %.1f%c%d\" stroke=\"currentColor\" opacity=\".14\"/>", x, y,
            direction, length);
}

static void put_axes(xh_output *out, const working_set *set, const xh_heat *heat) {
  xh_put(out, "<g font-size=\"12\" text-anchor=\"middle\">\n");
  for (unsigned percent = 0; percent <= 100; percent += 10) {
    double y = y_of(percent / 100.0);
    put_grid_line(out, PLOT_LEFT, y, 'h', PLOT_WIDTH);
    xh_printf(out, "<text x=\"%u\" y=\"%.1f\" text-anchor=\"end\">%u%%</text>\n", PLOT_LEFT - 8,
              y + 4, percent);
  }
  unsigned stride = (set->widest_power - NARROWEST_POWER) / 12 + 1;
  for (unsigned power = NARROWEST_POWER; power <= set->widest_power; power += stride) {
    double x = x_of(set, ldexp(1, (int)power));
    put_grid_line(out, x, PLOT_TOP, 'v', PLOT_HEIGHT);
    xh_printf(out, "<text x=\"%.1f\" y=\"%u\">%s</text>\n", x, PLOT_BOTTOM + 18,
              xh_size_label((uint64_t)1 << power).text);
  }
  xh_printf(out,
            "<text x=\"%u\" y=\"%u\" opacity=\".75\">share of the %s that the hottest code of "
            "this size holds</text></g>\n",
            PLOT_LEFT + PLOT_WIDTH / 2, PLOT_BOTTOM + 42, xh_heat_unit(heat));
}

static void put_point(xh_output *out, const char *before, const working_set *set,
                      const xh_curve *curve, uint64_t blocks) {
  xh_printf(out, "%s%.1f %.1f", before, x_of(set, (double)(blocks * curve->block_size)),
            y_of((double)xh_curve_total_in(curve, blocks) / (double)curve->total));
}

static void put_curve(xh_output *out, const working_set *set, size_t index) {
  const xh_curve *curve = &set->curves[index];
  put_point(out, "<path d=\"M", set, curve, 1);
  // Steps of one ratio are evenly spaced on this axis.
  for (uint64_t blocks = 2; blocks < curve->blocks; blocks += blocks / 16 + 1)
    put_point(out, "L", set, curve, blocks);
  put_point(out, "L", set, curve, curve->blocks);
  xh_printf(out,
            "\" fill=\"none\" stroke=\"%s\" stroke-width=\"2.5\" stroke-linejoin=\"round\"/>\n",
            grains[index].colour);
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    uint64_t blocks = blocks_for(set, index, share);
    put_point(out, "<circle transform=\"translate(", set, curve, blocks);
    xh_printf(out, ")\" r=\"4\" fill=\"%s\"><title>%s: %s, %s %s</title></circle>\n",
              grains[index].colour, shares[share].name,
              xh_size_label(blocks * curve->block_size).text, xh_count_label(blocks).text,
              grains[index].name);
  }
}

static void put_table_cell(xh_output *out, size_t row, size_t column, const char *text) {
  static const unsigned right_edges[] = {42, 116, 210, 312, 414};
  xh_printf(out, "<text x=\"%u\" y=\"%zu\"%s>%s</text>", TABLE_LEFT + right_edges[column],
            PLOT_TOP + 12 + row * TABLE_ROW + (row ? 6 : 0), row ? "" : " font-weight=\"600\"",
            text);
  if (row == 0 && column >= 2)
    xh_printf(out, "<rect x=\"%u\" y=\"%u\" width=\"78\" height=\"4\" rx=\"2\" fill=\"%s\"/>",
              TABLE_LEFT + right_edges[column] - 78, PLOT_TOP + 19, grains[column - 2].colour);
}

static void put_drawn_table(xh_output *out, const working_set *set, const xh_heat *heat) {
  xh_put(out, "<g font-size=\"12\" text-anchor=\"end\">\n");
  put_table_cell(out, 0, 0, "share");
  for (size_t column = 0; column <= CURVE_COUNT; column++)
    put_table_cell(out, 0, column + 1, column ? grains[column - 1].name : "size");
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    put_table_cell(out, share + 1, 0, shares[share].name);
    for (size_t column = 0; column <= CURVE_COUNT; column++)
      put_table_cell(out, share + 1, column + 1, figure(set, share, column).text);
    put_grid_line(out, TABLE_LEFT, (double)(PLOT_TOP + 27 + (share + 1) * TABLE_ROW), 'h', 414);
    xh_put_char(out, '\n');
  }
  xh_put(out, "</g>\n");
  if (*unseen_share(set, heat).text)
    xh_printf(
        out,
        "<g transform=\"translate(%u %u)\" font-size=\"12\" opacity=\".75\"><text>" UNSEEN_START
        "</text><text y=\"18\">" UNSEEN_END "</text></g>\n",
        TABLE_LEFT, PLOT_TOP + (SHARE_COUNT + 2) * TABLE_ROW, unseen_share(set, heat).text);
}

static void put_plot(xh_output *out, working_set *set, const xh_heat *heat) {
  // One huge page is a dot that would only squeeze the other curves.
  size_t drawn = set->curves[HUGE_PAGES].blocks > 1 ? CURVE_COUNT : HUGE_PAGES;
  const xh_curve *widest = &set->curves[drawn - 1];
  set->widest_power = (unsigned)ceil(log2((double)(widest->blocks * widest->block_size)));
  put_axes(out, set, heat);
  for (size_t i = drawn; i-- > 0;)
    put_curve(out, set, i);
}

bool xh_put_working_set_svg(xh_output *out, const xh_heat *heat, bool is_embedded) {
  working_set set = {0};
  bool done = measure(&set, heat);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas);
    xh_draw_heat_heading(&canvas, heat, "Working set");
    if (!is_embedded)
      xh_draw_heat_caption(&canvas, heat);
    xh_open_canvas_panel(&canvas, PLOT_BOTTOM + 42);
    put_plot(canvas.out, &set, heat);
    put_drawn_table(canvas.out, &set, heat);
    xh_put(canvas.out, "</g>\n");
    done = xh_heat_canvas_finish(&canvas, out, "Working set", is_embedded);
  }
  forget(&set);
  return done;
}
