// The working sets before and after a change.
#include "heat_canvas.h"
#include "working_set_plot.h"

#include <stdio.h>
#include <xhost/kit/table.h>

enum { COLUMN_COUNT = 4, TABLE_ROW = 20, GROUP_GAP = 14 };

block_change xh_working_set_change(const working_set *sets, size_t grain, size_t share) {
  uint64_t before = xh_working_set_blocks(&sets[XH_BEFORE], grain, share);
  uint64_t after = xh_working_set_blocks(&sets[XH_AFTER], grain, share);
  block_change blocks = {xh_count_label(before), xh_count_label(after), {"same"}};
  if (before != after)
    snprintf(blocks.change.text, sizeof blocks.change.text, "%+.1f%%",
             100 * ((double)after / (double)before - 1));
  return blocks;
}

static bool measure(working_set *sets, const xh_heat_change *change) {
  return xh_working_set_init(&sets[XH_BEFORE], &change->sides[XH_BEFORE]) &&
         xh_working_set_init(&sets[XH_AFTER], &change->sides[XH_AFTER]);
}

static void forget(working_set *sets) {
  xh_working_set_deinit(&sets[XH_BEFORE]);
  xh_working_set_deinit(&sets[XH_AFTER]);
}

static bool put_table(xh_output *out, const working_set *sets, size_t grain) {
  xh_table *table = xh_table_create(NULL);
  xh_table_add_column(table, false, "%s", xh_working_set_grains[grain].name);
  xh_table_add_columns(table, "before|after|change");
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    block_change blocks = xh_working_set_change(sets, grain, share);
    xh_table_cell(table, xh_working_set_shares[share].name);
    xh_table_cell(table, blocks.before.text);
    xh_table_cell(table, blocks.after.text);
    xh_table_cell(table, blocks.change.text);
  }
  xh_put(out, grain ? "\n" : "");
  return xh_table_finish(table, out);
}

bool xh_put_working_set_change_table(xh_output *out, const xh_heat_change *change) {
  working_set sets[XH_SIDE_COUNT] = {0};
  bool done = measure(sets, change);
  for (size_t grain = 0; done && grain < GRAIN_COUNT; grain++)
    done = put_table(out, sets, grain);
  forget(sets);
  return done;
}

static const unsigned right_edges[COLUMN_COUNT] = {90, 200, 310, TABLE_WIDTH};

static void draw_row(xh_output *out, unsigned y, const char *const *cells, bool is_bold) {
  for (size_t column = 0; column < COLUMN_COUNT; column++)
    xh_printf(out, "<text x=\"%u\" y=\"%u\"%s>%s</text>", TABLE_LEFT + right_edges[column], y,
              is_bold ? " font-weight=\"600\"" : "", cells[column]);
  xh_put_char(out, '\n');
}

// The headings are the legend too.
static void draw_table(xh_output *out, const working_set *sets, size_t grain) {
  const struct working_set_grain *its = &xh_working_set_grains[grain];
  unsigned y = PLOT_TOP + 8 + (unsigned)grain * ((SHARE_COUNT + 1) * TABLE_ROW + GROUP_GAP);
  draw_row(out, y, (const char *[]){its->name, "before", "after", "change"}, true);
  xh_put_grid_line(out, TABLE_LEFT, y + 6, 'h', TABLE_WIDTH);
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_printf(out, "<path d=\"M%u %uh-41\" stroke=\"%s\" stroke-width=\"2.5\" %s/>\n",
              TABLE_LEFT + right_edges[side + 1], y + 6, its->colour,
              side == XH_BEFORE ? PLOT_DASHES : "");
  for (size_t share = 0; share < SHARE_COUNT; share++) {
    block_change blocks = xh_working_set_change(sets, grain, share);
    const char *cells[] = {xh_working_set_shares[share].name, blocks.before.text, blocks.after.text,
                           blocks.change.text};
    y += TABLE_ROW;
    draw_row(out, y + 2, cells, share == VERDICT_SHARE);
  }
}

static void draw(heat_canvas *canvas, const xh_heat_change *change, const working_set *sets) {
  xh_draw_change_heading(canvas, change);
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_draw_side_heading(canvas, change, side);
  xh_open_canvas_panel(canvas, PLOT_PANEL_HEIGHT);
  bool have_one_unit = sets[XH_BEFORE].basis == sets[XH_AFTER].basis;
  xh_put_working_set_plot(canvas->out, sets, XH_SIDE_COUNT,
                          have_one_unit ? xh_heat_unit(change->sides) : "count");
  xh_put(canvas->out, "<g font-size=\"12\" text-anchor=\"end\">\n");
  for (size_t grain = 0; grain < GRAIN_COUNT; grain++)
    draw_table(canvas->out, sets, grain);
  xh_put(canvas->out, "</g></g>\n");
}

bool xh_put_working_set_change_svg(xh_output *out, const xh_heat_change *change, bool is_embedded) {
  working_set sets[XH_SIDE_COUNT] = {0};
  bool done = measure(sets, change);
  if (done) {
    heat_canvas canvas;
    xh_heat_canvas_init(&canvas, "Working set", is_embedded);
    draw(&canvas, change, sets);
    done = xh_heat_canvas_finish(&canvas, out);
  }
  forget(sets);
  return done;
}
