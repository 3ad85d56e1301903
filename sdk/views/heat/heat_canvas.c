#include "heat_canvas.h"

#include <xhost/kit/names.h>

void xh_put_fitted_xml(xh_output *out, const char *name, size_t width) {
  xh_buffer fitted;
  xh_put_fitted(xh_buffer_init(&fitted), name, width);
  xh_put_xml(out, xh_buffer_text(&fitted).bytes);
  xh_buffer_deinit(&fitted);
}

void xh_open_heat_canvas(xh_output *out, const xh_heat *heat, const char *title, unsigned height,
                         bool is_embedded) {
  xh_printf(out,
            "<svg %sviewBox=\"0 0 %u %u\" width=\"%u\" height=\"%u\" role=\"img\" "
            "aria-label=\"%s\" fill=\"currentColor\" font-family=\"system-ui,sans-serif\" "
            "font-size=\"13\">\n",
            is_embedded ? "" : "xmlns=\"http://www.w3.org/2000/svg\" ", CANVAS_WIDTH, height,
            CANVAS_WIDTH, height, title);
  if (!is_embedded)
    xh_put(out, "<style>svg{color:#1f2328}#page{fill:#fff}@media(prefers-color-scheme:dark){"
                "svg{color:#e6e8eb}#page{fill:#15181c}}</style>\n"
                "<rect id=\"page\" width=\"100%\" height=\"100%\"/>\n");
  xh_printf(out, "<text x=\"%u\" y=\"30\" font-size=\"18\" font-weight=\"600\">%s of ",
            CANVAS_MARGIN, title);
  xh_put_fitted_xml(out, xh_heat_subject(heat), 80);
  xh_printf(out, "</text>\n<text x=\"%u\" y=\"52\" opacity=\".75\">", CANVAS_MARGIN);
  xh_put_heat_basis(out, heat);
  xh_put(out, "</text>\n");
}
