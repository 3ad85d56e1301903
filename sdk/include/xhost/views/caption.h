/* What a saved page or picture says of itself, so that it cannot pass for more than it shows: its
 * metric, the filters and keys, and the run's warnings. All of this is [finish]. Make the caption
 * after the plugin has reported its own warnings, such as what it leaves out. */
#ifndef XHOST_VIEWS_CAPTION_H
#define XHOST_VIEWS_CAPTION_H

#include <xhost/kit/escape.h>
#include <xhost/kit/vector.h>

XH_BEGIN_KIT

#define XH_CAPTION_FIGURE 0u
#define XH_CAPTION_CHOICES 1u
#define XH_CAPTION_WARNING 2u
#define XH_CAPTION_NOTE 3u

typedef struct xh_caption_line {
  uint32_t kind; /* XH_CAPTION_* */
  char *text;    /* not escaped, and perhaps long */
} xh_caption_line;

typedef struct xh_caption {
  XH_VECTOR(xh_caption_line) lines; /* in the order of their kinds */
} xh_caption;

/* `figure` says what sizes and colours stand for; NULL names the first metric. False when memory
 * runs out. Call xh_caption_deinit in either case. */
bool xh_caption_init(xh_caption *caption, const xh_host *host, const char *figure);
void xh_caption_deinit(xh_caption *caption);
/* A caption names the run's files without their folders. This does the same for the files of an
 * analysis from the compare service. */
void xh_caption_drop_folders(xh_caption *caption, const xh_host *analysis);

/* For a script: [{"kind": "figure" or "choices" or "warning" or "note", "text": ...}] */
void xh_put_caption_json(xh_output *out, const xh_caption *caption);
/* Breaks the lines at `columns` characters, and writes each row between `before` and `after`.
 * Returns the number of rows; with `out` NULL it only counts them. */
size_t xh_put_caption_rows(xh_output *out, const xh_caption *caption, size_t columns,
                           xh_escaper escape, const char *before, const char *after);
/* A text element of 11 pixels whose top left corner is at x and y. Returns its height; with `out`
 * NULL it only measures. */
double xh_put_caption_svg(xh_output *out, const xh_caption *caption, double x, double y,
                          double width);

XH_END_KIT
#endif
