/* What the heatmap and the working-set plot have in common. All that is not data is drawn in the
 * current text colour, so a picture suits a light page and a dark one. */
#ifndef HEAT_CANVAS_H
#define HEAT_CANVAS_H

#include "heat_coverage.h"

enum { CANVAS_WIDTH = 1200, CANVAS_MARGIN = 20, CANVAS_LINE = 18 };

#define CANVAS_MONOSPACE                                                                           \
  "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\""

/* A picture is drawn from the top down, in memory, since its height comes first in the file. */
typedef struct heat_canvas {
  xh_buffer buffer;
  xh_output *out;
  unsigned height; /* so far */
  const char *title;
  bool is_embedded; /* then the page has the caption */
  bool has_failed;
} heat_canvas;

void xh_heat_canvas_init(heat_canvas *canvas, const char *title, bool is_embedded);
/* Writes the svg element, and frees the canvas. False if memory ran out at any point. */
bool xh_heat_canvas_finish(heat_canvas *canvas, xh_output *out);

/* Each of these adds a part below the last. */

/* "TITLE of BINARY" with the address window, what was counted, what was not, and the caption. */
void xh_draw_heat_heading(heat_canvas *canvas, const xh_heat *heat);
/* The title, the verdict and the caption. */
void xh_draw_change_heading(heat_canvas *canvas, const xh_heat_change *change);
/* "Before: BINARY" with the address window, what was counted, and what was not. */
void xh_draw_side_heading(heat_canvas *canvas, const xh_heat_change *change, size_t side);
/* Opens a text element, for the caller to fill and close. */
void xh_open_canvas_line(heat_canvas *canvas, unsigned height, const char *attributes);
/* Opens a g element whose top is at y = 0, for the caller to fill and close. */
void xh_open_canvas_panel(heat_canvas *canvas, unsigned height);

/* As xh_put_fitted, escaped for XML. */
void xh_put_fitted_xml(xh_output *out, const char *name, size_t width);

#endif
