// Where a function is in the source, and its hot lines.
#include "parts.h"

enum { MOST_LINES = 40 };

static void put_line(xh_output *out, xh_page *page, const xh_hot_line *line) {
  const uint64_t figures[] = {line->source.line, line->self, line->total};
  const char *text = xh_source_text(&page->source_files, line, line->source.line);
  xh_put_char(out, '[');
  xh_put_script_json(out, line->source.file);
  xh_put_char(out, ',');
  xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
  xh_put_char(out, ',');
  xh_put_script_json(out, text ? text : "");
  xh_put_char(out, ']');
}

static bool put_lines(xh_output *out, xh_page *page, uint32_t function) {
  if (!page->has_hot_lines) { // debug data can take seconds to read, so not before it is needed
    xh_hot_lines_deinit(&page->hot_lines);
    if (!xh_hot_lines_init(&page->hot_lines, page->host, &page->places, XH_HOT_LINES_BY_FRAME))
      return false;
    page->has_hot_lines = true;
  }
  size_t count = 0;
  xh_put(out, ",\"lines\":[");
  XH_EACH (xh_hot_line, line, XH_VIEW(page->hot_lines.lines)) {
    if (line->source.function != function || count++ >= MOST_LINES)
      continue;
    xh_put(out, count > 1 ? "," : "");
    put_line(out, page, line);
  }
  xh_printf(out, "],\"lineCount\":%zu", count);
  return !page->source_files.is_out_of_memory;
}

bool xh_page_put_source(xh_output *out, xh_page *page, uint32_t function) {
  const xh_function *facts = xh_function_of(page->host, function);
  uint32_t code = facts->flags & XH_FUNCTION_GROUP ? facts->base : function;
  xh_source_line place = {.size = sizeof place};
  // A saved page is passed around, and so tells of no source files.
  if (is_served(page) && code &&
      xh_symbols(page->host)->source_line(page->host, code, &place) == XH_OK) {
    xh_put(out, "\"place\":[");
    xh_put_script_json(out, place.file);
    xh_printf(out, ",%u]", place.line);
  } else {
    xh_put(out, "\"place\":null");
  }
  return page->places.paths.count == 0 || put_lines(out, page, function);
}
