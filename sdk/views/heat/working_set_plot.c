#include "working_set_plot.h"

#include <math.h>

enum { PLOT_LEFT = 64, PLOT_WIDTH = 666, PLOT_BOTTOM = PLOT_TOP + PLOT_HEIGHT };
enum { NARROWEST_POWER = 6 };

const struct working_set_grain xh_working_set_grains[GRAIN_COUNT] = {
    {XH_CACHE_LINE, "cache lines", "#e5532d"},
    {4096, "4 KiB pages", "#3b8bd9"},
    {2 << 20, "2 MiB pages", "#2fa37c"}};

const struct working_set_share xh_working_set_shares[SHARE_COUNT] = {
    {500, "50%"}, {900, "90%"}, [VERDICT_SHARE] = {990, "99%"}, {999, "99.9%"}, {1000, "100%"}};

bool xh_working_set_init(working_set *set, const xh_heat *heat) {
  set->basis = heat->basis;
  for (size_t i = 0; i < GRAIN_COUNT; i++)
    if (!xh_curve_init(&set->curves[i], heat, xh_working_set_grains[i].size))
      return false;
  return true;
}

void xh_working_set_deinit(working_set *set) {
  for (size_t i = 0; i < GRAIN_COUNT; i++)
    xh_curve_deinit(&set->curves[i]);
}

uint64_t xh_working_set_blocks(const working_set *set, size_t grain, size_t share) {
  return xh_curve_blocks_for(&set->curves[grain], xh_working_set_shares[share].thousandths);
}

// By the Good-Turing estimate, the share of samples that are alone in their line is also the share
// of the execution in lines that no sample has hit.
heat_portion xh_working_set_unseen(const working_set *set) {
  const xh_curve *lines = &set->curves[LINES];
  const xh_curve_group *coldest = &lines->groups.items[lines->groups.count - 1];
  uint64_t alone = lines->blocks - (lines->groups.count > 1 ? coldest[-1].blocks_so_far : 0);
  bool has_lone_samples = set->basis == XH_HEAT_OF_SAMPLES && coldest->count == 1;
  return (heat_portion){has_lone_samples ? alone : 0, lines->total};
}

// The plot ends at a size of two to the `widest_power`.
static double x_of(unsigned widest_power, double bytes) {
  return (double)PLOT_LEFT + (double)PLOT_WIDTH * (log2(bytes) - (double)NARROWEST_POWER) /
                                 (widest_power - NARROWEST_POWER);
}

static double y_of(double share) { return (double)PLOT_BOTTOM - (double)PLOT_HEIGHT * share; }

void xh_put_grid_line(xh_output *out, double x, double y, char direction, int length) {
  xh_printf(out, "<path d=\"M%.1f %.1f%c%d\" stroke=\"currentColor\" opacity=\".14\"/>", x, y,
            direction, length);
}

static void put_axes(xh_output *out, unsigned widest_power, const char *unit) {
  xh_put(out, "<g font-size=\"12\" text-anchor=\"middle\">\n");
  for (unsigned percent = 0; percent <= 100; percent += 10) {
    double y = y_of(percent / 100.0);
    xh_put_grid_line(out, PLOT_LEFT, y, 'h', PLOT_WIDTH);
    xh_printf(out, "<text x=\"%u\" y=\"%.1f\" text-anchor=\"end\">%u%%</text>\n", PLOT_LEFT - 8,
              y + 4, percent);
  }
  unsigned stride = (widest_power - NARROWEST_POWER) / 12 + 1;
  for (unsigned power = NARROWEST_POWER; power <= widest_power; power += stride) {
    double x = x_of(widest_power, ldexp(1, (int)power));
    xh_put_grid_line(out, x, PLOT_TOP, 'v', PLOT_HEIGHT);
    xh_printf(out, "<text x=\"%.1f\" y=\"%u\">%s</text>\n", x, PLOT_BOTTOM + 18,
              xh_size_label((uint64_t)1 << power).text);
  }
  xh_printf(out,
            "<text x=\"%u\" y=\"%u\" opacity=\".75\">share of the %s that the hottest code of "
            "this size holds</text></g>\n",
            PLOT_LEFT + PLOT_WIDTH / 2, PLOT_BOTTOM + 42, unit);
}

static void put_point(xh_output *out, const char *before, unsigned widest_power,
                      const xh_curve *curve, uint64_t blocks) {
  xh_printf(out, "%s%.1f %.1f", before, x_of(widest_power, (double)(blocks * curve->block_size)),
            y_of((double)xh_curve_total_in(curve, blocks) / (double)curve->total));
}

static void put_curve(xh_output *out, unsigned widest_power, const working_set *set, size_t grain,
                      bool is_dashed) {
  const xh_curve *curve = &set->curves[grain];
  const char *colour = xh_working_set_grains[grain].colour;
  put_point(out, "<path d=\"M", widest_power, curve, 1);
  // Steps of one ratio are evenly spaced on this axis.
  for (uint64_t blocks = 2; blocks < curve->blocks; blocks += blocks / 16 + 1)
    put_point(out, "L", widest_power, curve, blocks);
  put_point(out, "L", widest_power, curve, curve->blocks);
  xh_printf(out, "\" fill=\"none\" stroke=\"%s\" stroke-linejoin=\"round\" %s/>\n", colour,
            is_dashed ? "stroke-width=\"1.5\" " PLOT_DASHES : "stroke-width=\"2.5\"");
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    uint64_t blocks = xh_working_set_blocks(set, grain, share);
    put_point(out, "<circle transform=\"translate(", widest_power, curve, blocks);
    xh_printf(
        out, ")\" r=\"3.5\" fill=\"%s\" stroke=\"%s\"%s><title>%s%s: %s, %s %s</title></circle>\n",
        colour, colour, is_dashed ? " fill-opacity=\"0\"" : "", xh_working_set_shares[share].name,
        is_dashed ? " before" : "", xh_size_label(blocks * curve->block_size).text,
        xh_count_label(blocks).text, xh_working_set_grains[grain].name);
  }
}

void xh_put_working_set_plot(xh_output *out, const working_set *sets, size_t count,
                             const char *unit) {
  size_t drawn = 0;
  double widest = 0;
  for (size_t i = 0; i < count; i++) {
    // One huge page is a dot that would only squeeze the other curves.
    size_t grain = sets[i].curves[HUGE_PAGES].blocks > 1 ? HUGE_PAGES : SMALL_PAGES;
    const xh_curve *curve = &sets[i].curves[grain];
    widest = fmax(widest, (double)(curve->blocks * curve->block_size));
    drawn = grain < drawn ? drawn : grain + 1;
  }
  unsigned widest_power = (unsigned)ceil(log2(widest));
  put_axes(out, widest_power, unit);
  for (size_t grain = drawn; grain-- > 0;)
    for (size_t i = 0; i < count; i++)
      put_curve(out, widest_power, &sets[i], grain, i + 1 < count);
}
