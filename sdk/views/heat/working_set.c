// The working set of one run.
#include "heat_canvas.h"
#include "working_set_plot.h"

#include <xhost/kit/table.h>

enum { TABLE_ROW = 28 };

// A row of the summary after its share: the size, then the blocks of each curve.
static xh_label figure(const working_set *set, size_t share, size_t column) {
  return column ? xh_count_label(xh_working_set_blocks(set, column - 1, share))
                : xh_size_label(xh_working_set_blocks(set, LINES, share) * XH_CACHE_LINE);
}

// Empty if it spoils no row of the summary.
static xh_label unseen_share(const working_set *set) {
  heat_portion unseen = xh_working_set_unseen(set);
  if (unseen.part <= unseen.whole / 1000)
    return (xh_label){""};
  return xh_share_label((double)unseen.part, (double)unseen.whole);
}

#define UNSEEN_START "About %s of the execution is in lines that no sample hit,"
#define UNSEEN_END "so the last rows are too low. A longer recording finds more."

bool xh_put_working_set_table(xh_output *out, const xh_heat *heat) {
  working_set set = {0};
  xh_table *table = xh_table_create("share|size|cache lines|4 KiB pages|2 MiB pages");
  bool done = xh_working_set_init(&set, heat);
  for (size_t share = 0; done && share < SHARE_COUNT; share++) {
    xh_table_cell(table, xh_working_set_shares[share].name);
    for (size_t column = 0; column <= GRAIN_COUNT; column++)
      xh_table_cell(table, figure(&set, share, column).text);
  }
  done = done && xh_table_write(table, out);
  if (done && *unseen_share(&set).text)
    xh_printf(out, "\n" UNSEEN_START "\n" UNSEEN_END "\n", unseen_share(&set).text);
  xh_table_destroy(table);
  xh_working_set_deinit(&set);
  return done;
}

static void put_table_cell(xh_output *out, size_t row, size_t column, const char *text) {
  static const unsigned right_edges[] = {42, 116, 210, 312, 414};
  xh_printf(out, "<text x=\"%u\" y=\"%zu\"%s>%s</text>", TABLE_LEFT + right_edges[column],
            PLOT_TOP + 12 + row * TABLE_ROW + (row ? 6 : 0), row ? "" : " font-weight=\"600\"",
            text);
  if (row == 0 && column >= 2)
    xh_printf(out, "<rect x=\"%u\" y=\"%u\" width=\"78\" height=\"4\" rx=\"2\" fill=\"%s\"/>",
              TABLE_LEFT + right_edges[column] - 78, PLOT_TOP + 19,
              xh_working_set_grains[column - 2].colour);
}

static void put_drawn_table(xh_output *out, const working_set *set) {
  xh_put(out, "<g font-size=\"12\" text-anchor=\"end\">\n");
  put_table_cell(out, 0, 0, "share");
  for (size_t column = 0; column <= GRAIN_COUNT; column++)
    put_table_cell(out, 0, column + 1, column ? xh_working_set_grains[column - 1].name : "size");
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    put_table_cell(out, share + 1, 0, xh_working_set_shares[share].name);
    for (size_t column = 0; column <= GRAIN_COUNT; column++)
      put_table_cell(out, share + 1, column + 1, figure(set, share, column).text);
    xh_put_grid_line(out, TABLE_LEFT, (double)(PLOT_TOP + 27 + (share + 1) * TABLE_ROW), 'h', 414);
    xh_put_char(out, '\n');
  }
  xh_put(out, "</g>\n");
  if (*unseen_share(set).text)
    xh_printf(
        out,
        "<g transform=\"translate(%u %u)\" font-size=\"12\" opacity=\".75\"><text>" UNSEEN_START
        "</text><text y=\"18\">" UNSEEN_END "</text></g>\n",
        TABLE_LEFT, PLOT_TOP + (SHARE_COUNT + 2) * TABLE_ROW, unseen_share(set).text);
}

bool xh_put_working_set_svg(xh_output *out, const xh_heat *heat, bool is_embedded) {
  working_set set = {0};
  bool done = xh_working_set_init(&set, heat);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas, "Working set", is_embedded);
    xh_draw_heat_heading(&canvas, heat);
    xh_open_canvas_panel(&canvas, PLOT_PANEL_HEIGHT);
    xh_put_working_set_plot(canvas.out, &set, 1, xh_heat_unit(heat));
    put_drawn_table(canvas.out, &set);
    xh_put(canvas.out, "</g>\n");
    done = xh_heat_canvas_finish(&canvas, out);
  }
  xh_working_set_deinit(&set);
  return done;
}
