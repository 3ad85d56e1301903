#include "heat_canvas.h"

#include <xhost/kit/names.h>

enum { TITLE_HEIGHT = 34, PANEL_GAP = 14, SUBJECT_WIDTH = 50 };

void xh_put_fitted_xml(xh_output *out, const char *name, size_t width) {
  xh_buffer fitted;
  xh_put_fitted(xh_buffer_init(&fitted), name, width);
  xh_put_xml(out, xh_buffer_text(&fitted).bytes);
  xh_buffer_deinit(&fitted);
}

void xh_heat_canvas_init(heat_canvas *canvas, const char *title, bool is_embedded) {
  canvas->title = title;
  canvas->is_embedded = is_embedded;
  canvas->out = xh_buffer_init(&canvas->buffer);
  canvas->height = 0;
  canvas->has_failed = false;
}

bool xh_heat_canvas_finish(heat_canvas *canvas, xh_output *out) {
  unsigned height = canvas->height + CANVAS_MARGIN;
  xh_printf(out,
            "<svg %sviewBox=\"0 0 %u %u\" width=\"%u\" height=\"%u\" role=\"img\" "
            "aria-label=\"%s\" fill=\"currentColor\" font-family=\"system-ui,sans-serif\" "
            "font-size=\"13\">\n",
            canvas->is_embedded ? "" : "xmlns=\"http://www.w3.org/2000/svg\" ", CANVAS_WIDTH,
            height, CANVAS_WIDTH, height, canvas->title);
  if (!canvas->is_embedded)
    xh_put(out, "<style>svg{color:#1f2328}#page{fill:#fff}@media(prefers-color-scheme:dark){"
                "svg{color:#e6e8eb}#page{fill:#15181c}}</style>\n"
                "<rect id=\"page\" width=\"100%\" height=\"100%\"/>\n");
  xh_text body = xh_buffer_text(&canvas->buffer);
  xh_put_bytes(out, body.bytes, body.size);
  xh_put(out, "</svg>\n");
  bool done = !canvas->has_failed && !(canvas->out->flags & XH_OUTPUT_BROKEN);
  xh_buffer_deinit(&canvas->buffer);
  return done;
}

void xh_open_canvas_line(heat_canvas *canvas, unsigned height, const char *attributes) {
  canvas->height += height;
  xh_printf(canvas->out, "<text x=\"%u\" y=\"%u\" %s>", CANVAS_MARGIN, canvas->height - 4,
            attributes);
}

void xh_open_canvas_panel(heat_canvas *canvas, unsigned height) {
  xh_printf(canvas->out, "<g transform=\"translate(0 %u)\">\n", canvas->height + PANEL_GAP);
  canvas->height += PANEL_GAP + height;
}

static void open_title(heat_canvas *canvas) {
  xh_open_canvas_line(canvas, TITLE_HEIGHT, "font-size=\"18\" font-weight=\"600\"");
}

// Ends the open line with the binary's name, and adds the lines on what was counted.
static void draw_subject(heat_canvas *canvas, const xh_heat *heat) {
  xh_output *out = canvas->out;
  xh_put_fitted_xml(out, xh_heat_subject(heat), SUBJECT_WIDTH);
  xh_put_heat_window(out, heat);
  xh_put(out, "</text>\n");
  xh_open_canvas_line(canvas, CANVAS_LINE + 4, "opacity=\".75\"");
  xh_put_heat_basis(out, heat);
  xh_put(out, "</text>\n");
  heat_remarks remarks;
  canvas->has_failed |= !xh_heat_remarks_init(&remarks, heat);
  for (size_t i = 0; i < remarks.count; i++) {
    xh_open_canvas_line(canvas, CANVAS_LINE, "opacity=\".75\"");
    xh_printf(out, "%s</text>\n", remarks.lines[i]);
  }
}

static void draw_caption(heat_canvas *canvas, const xh_caption *caption) {
  canvas->height += (unsigned)xh_put_caption_svg(canvas->out, caption, CANVAS_MARGIN,
                                                 canvas->height, CANVAS_WIDTH - 2 * CANVAS_MARGIN);
}

void xh_draw_heat_heading(heat_canvas *canvas, const xh_heat *heat) {
  open_title(canvas);
  xh_printf(canvas->out, "%s of ", canvas->title);
  draw_subject(canvas, heat);
  if (canvas->is_embedded)
    return;
  xh_caption caption;
  canvas->has_failed |= !xh_heat_caption_init(&caption, heat);
  draw_caption(canvas, &caption);
  xh_caption_deinit(&caption);
}

void xh_draw_change_heading(heat_canvas *canvas, const xh_heat_change *change) {
  open_title(canvas);
  xh_printf(canvas->out, "%s, before and after</text>\n", canvas->title);
  xh_open_canvas_line(canvas, CANVAS_LINE + 6, "font-size=\"15\"");
  xh_printf(canvas->out, "%s</text>\n", change->verdict);
  if (canvas->is_embedded)
    return;
  xh_caption caption;
  canvas->has_failed |= !xh_heat_change_caption_init(&caption, change);
  draw_caption(canvas, &caption);
  xh_caption_deinit(&caption);
}

void xh_draw_side_heading(heat_canvas *canvas, const xh_heat_change *change, size_t side) {
  xh_open_canvas_line(canvas, TITLE_HEIGHT - 4, "font-size=\"15\" font-weight=\"600\"");
  xh_printf(canvas->out, "%s: ", xh_side_name(side));
  draw_subject(canvas, &change->sides[side]);
}
