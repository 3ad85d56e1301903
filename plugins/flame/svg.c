// The stand-alone SVG. Its script draws the graph. A still picture of the wider frames stands in
// where scripts do not run: in image viewers, and in an img element.
#include "flame.h"

#include <xhost/views/flame.h>

extern const char flame_style[], flame_script[];

enum { MOST_FRAMES = 60000 };
// In pixels.
enum { WIDTH = 1200, MARGIN = 12, HEADING = 56, ROW = 18, PADDING = 4, CHARACTER = 7 };

// The end of a name says the most, so namespaces go first.
static const char *without_namespaces(const char *label, double room) {
  for (const char *scope;
       (double)strlen(label) * (double)CHARACTER > room && (scope = strstr(label, "::"));)
    label = scope + 2;
  return label;
}

// Each frame is a viewport, which clips its label.
static void put_still_frame(xh_output *out, const xh_flame_name *name, double left, double width,
                            uint32_t depth) {
  xh_printf(out,
            "<svg x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\" class=\"frame %s\">"
            "<rect width=\"%.1f\" height=\"%d\"/>",
            left, depth * ROW, width, ROW - 1, name->colour, width > 3 ? width - 1 : width,
            ROW - 1);
  if (width > 4 * CHARACTER) {
    xh_printf(out, "<text x=\"%d\" y=\"%d\">", PADDING, ROW - 5);
    xh_put_xml(out, without_namespaces(name->label, width - (double)PADDING));
    xh_put(out, "</text>");
  }
  xh_put(out, "</svg>\n");
}

static double pixels(const xh_flame *flame, const xh_flame_frame *frame) {
  return flame->total ? (double)frame->width / (double)flame->total * (WIDTH - 2 * MARGIN) : 0;
}

// Returns the y below it, and only measures if `out` is NULL.
static uint32_t put_caption(xh_output *out, const profile *calls) {
  return HEADING +
         (uint32_t)xh_put_caption_svg(out, &calls->caption, MARGIN, HEADING, WIDTH - 2 * MARGIN) +
         PADDING;
}

static uint32_t still_height(const xh_flame *flame) {
  uint32_t rows = 1;
  XH_EACH (xh_flame_frame, frame, XH_VIEW(flame->frames))
    if (frame->depth >= rows && pixels(flame, frame) >= 1)
      rows = frame->depth + 1;
  return rows * ROW + MARGIN;
}

static void put_still(xh_output *out, const xh_flame *flame, uint32_t top) {
  double next_left[XH_FLAME_DEPTH + 2] = {0};
  xh_printf(out, "<g id=\"still\" class=\"flame\" transform=\"translate(%d %u)\">\n", MARGIN, top);
  XH_EACH (xh_flame_frame, frame, XH_VIEW(flame->frames)) {
    double left = next_left[frame->depth], width = pixels(flame, frame);
    next_left[frame->depth] += width;
    next_left[frame->depth + 1] = left;
    if (width >= 1)
      put_still_frame(out, &flame->names->list.items[frame->name], left, width, frame->depth);
  }
  xh_put(out, "</g>\n");
}

static void put_heading(const profile *calls, const xh_flame *flame) {
  xh_output *out = calls->out;
  uint32_t height = put_caption(NULL, calls) + still_height(flame);
  xh_printf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
            "width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n<title>",
            WIDTH, height, WIDTH, height);
  xh_put_xml(out, calls->title);
  xh_put(out, "</title>\n<style><![CDATA[\n");
  xh_put(out, flame_style);
  xh_printf(out,
            "]]></style>\n<rect id=\"paper\" width=\"100%%\" height=\"100%%\"/>\n"
            "<text id=\"heading\" x=\"%d\" y=\"32\">",
            MARGIN);
  xh_put_xml(out, calls->title);
  xh_printf(out, "</text>\n<text id=\"total\" x=\"%d\" y=\"52\">", MARGIN);
  xh_put_xml(out, xh_flame_amount_label(calls->host, flame->total).text);
  xh_put(out, " in all</text>\n");
}

static bool put_script(const profile *calls, const xh_flame *flame) {
  xh_output *out = calls->out;
  xh_put(out, "<script id=\"data\" type=\"application/json\">{\"unit\":");
  xh_put_flame_metric(out, calls->host);
  xh_put(out, ",\n\"caption\":");
  xh_put_caption_json(out, &calls->caption);
  xh_put(out, ",\n\"frames\":");
  xh_put_flame_frames(out, flame);
  xh_put(out, ",\n\"names\":");
  bool ok = xh_put_flame_names(out, flame->names);
  xh_put(out, "}</script>\n<script><![CDATA[\n");
  xh_put(out, flame_script);
  xh_put(out, "]]></script>\n");
  return ok;
}

bool write_svg(const profile *calls) {
  xh_flame_names names;
  xh_flame_names_init(&names, calls->host);
  xh_flame flame;
  bool ok =
      xh_flame_init(&flame, &names, calls->nodes) && xh_flame_cut(&flame, XH_NONE, MOST_FRAMES);
  if (ok) {
    put_heading(calls, &flame);
    put_still(calls->out, &flame, put_caption(calls->out, calls));
    ok = put_script(calls, &flame);
    xh_put(calls->out, "</svg>\n");
  }
  xh_flame_deinit(&flame);
  xh_flame_names_deinit(&names);
  return ok;
}
