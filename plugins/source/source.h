/* What the source plugin's writers share. */
#ifndef SOURCE_H
#define SOURCE_H

#include <xhost/views/hot_lines.h>
#include <xhost/xhost.h>

typedef struct listing {
  const xh_host *host;
  xh_output *out;
  xh_hot_lines hot; /* only the lines to show, in their order */
  size_t hidden;    /* by --top */
  xh_source_files files;
} listing;

/* Each is false when memory runs out. */
bool write_ranking(listing *view);
bool write_functions(listing *view);
void write_data(listing *view, bool is_csv);

/* The line's own text without its indentation, or NULL. */
static inline const char *bare_text(listing *view, const xh_hot_line *line) {
  const char *text = xh_source_text(&view->files, line, line->source.line);
  return text ? text + strspn(text, " \t") : NULL;
}

#endif
