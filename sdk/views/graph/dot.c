#include <xhost/kit/names.h>
#include <xhost/views/colours.h>
#include <xhost/views/dot.h>

// Graphviz expands both backslash sequences and XML entities.
static const char *replace_in_string(uint32_t character) {
  switch (character) {
  case '"':
    return "\\\"";
  case '\\':
    return "\\\\";
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  default:
    return NULL;
  }
}

static const char *replace_in_field(uint32_t character) {
  switch (character) {
  case '{':
    return "\\{";
  case '}':
    return "\\}";
  case '|':
    return "\\|";
  default:
    return replace_in_string(character);
  }
}

void xh_put_dot(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_string, "\\\\");
}

void xh_put_dot_field(xh_output *out, const char *text) {
  xh_put_replacing(out, text, replace_in_field, "\\\\");
}

void xh_put_dot_name(xh_output *out, const char *name, size_t width) {
  xh_buffer fitted;
  xh_put_fitted(xh_buffer_init(&fitted), name,
                width && width < XH_DOT_LONGEST_NAME ? width : XH_DOT_LONGEST_NAME);
  xh_put_dot(out, xh_buffer_text(&fitted).bytes);
  out->flags |= fitted.output.flags & XH_OUTPUT_BROKEN;
  xh_buffer_deinit(&fitted);
}

void xh_put_dot_fill(xh_output *out, uint32_t colour) {
  xh_printf(out, " fillcolor=\"#%06X\"%s", colour, xh_is_dark(colour) ? " fontcolor=white" : "");
}
