/* What the heatmap and the working-set plot have in common. All that is not data is drawn in the
 * current text colour, so a picture suits a light page and a dark one. */
#ifndef DRAFT_HEAT_CANVAS_H
#define DRAFT_HEAT_CANVAS_H

#include <xhost/views/heat.h>

enum { CANVAS_WIDTH = 1200, CANVAS_MARGIN = 20, CANVAS_TOP = 76 };

#define CANVAS_MONOSPACE                                                                           \
  "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\""

/* Opens the svg element, and fills the space above CANVAS_TOP with "TITLE of BINARY" and a line on
 * what was counted. */
void xh_open_heat_canvas(xh_output *out, const xh_heat *heat, const char *title, unsigned height,
                         bool is_embedded);

/* As xh_put_fitted, escaped for XML. */
void xh_put_fitted_xml(xh_output *out, const char *name, size_t width);

#endif
