// The HTML around the page's data, and a saved page's bound on its size.
#include "parts.h"

#include <xhost/kit/names.h>
#include <xhost/views/modules.h>
#include <xhost/views/titles.h>
#include <xhost/views/working_set.h>

extern const char xh_page_body[], xh_page_style[], xh_page_script[];

enum { MOST_HEAT_CELLS = 3000, LONGEST_TITLE = 1000, MOST_HALVINGS = 16 };

static void put_head(xh_output *out, const xh_page *page, const char *title) {
  xh_buffer inputs;
  xh_put_inputs_title(xh_buffer_init(&inputs), page->host);
  xh_printf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:%s\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>",
            is_served(page) ? "; connect-src 'self'" : "");
  xh_put_truncated(out, xh_put_xml, title ? title : xh_buffer_text(&inputs).bytes, LONGEST_TITLE);
  xh_put(out, "</title>\n<style>\n");
  xh_put(out, xh_page_style);
  xh_put(out, "</style>\n");
  xh_buffer_deinit(&inputs);
}

static bool put_code_layout(xh_output *out, xh_page *page) {
  uint32_t module = page->wants & XH_WANT_RANGES ? xh_find_module(page->host) : 0;
  if (module == 0)
    return true;
  xh_heat heat = {0};
  bool is_made = checked(page, xh_heat_count(&heat, page->host, module, NULL) == XH_OK);
  if (is_made && heat.total) {
    xh_heat_picture picture = {.most_cells = MOST_HEAT_CELLS, .is_embedded = true};
    xh_put(out, "<template id=\"layout-pictures\"><figure>");
    is_made = xh_put_heat_svg(out, &heat, &picture);
    xh_put(out, "</figure><figure>");
    is_made = is_made && xh_put_working_set_svg(out, &heat, true);
    xh_put(out, "</figure></template>\n");
  }
  xh_heat_deinit(&heat);
  return is_made;
}

static bool put_saved_data(xh_output *out, xh_page *page) {
  const xh_page_question all = {.thread = XH_NONE};
  stored_calls close_ups = {0};
  xh_put(out, "<script id=\"data\" type=\"application/json\">{");
  bool is_made = checked(page, xh_put_page_run(out, page, &all));
  xh_put(out, ",\n");
  is_made = is_made && xh_page_put_saved_views(out, page);
  xh_put(out, ",\n");
  is_made = is_made && xh_page_put_saved_studies(out, page, &close_ups);
  xh_put(out, ",\n");
  is_made = is_made && xh_page_put_saved_rows(out, page, &close_ups);
  xh_put(out, ",\n");
  is_made = is_made && checked(page, xh_put_page_names(out, page, &all));
  xh_put(out, "}</script>\n");
  free(close_ups.items);
  return is_made;
}

// Every part has its own room, but long names can still add up to too much.
static bool fit_saved_data(xh_buffer *data, xh_page *page, size_t other_bytes) {
  for (;; page->halvings++) {
    if (!put_saved_data(&data->output, page))
      return false;
    if (xh_buffer_text(data).size + other_bytes <= XH_LARGEST_REPORT ||
        page->halvings == MOST_HALVINGS)
      return true;
    xh_buffer_clear(data);
    xh_flame_names_deinit(&page->names);
    xh_flame_names_init(&page->names, page->host);
  }
}

static bool put_contents(xh_output *out, xh_buffer *buffer) {
  xh_text text = xh_buffer_text(buffer);
  xh_put_bytes(out, text.bytes, text.size);
  return !(buffer->output.flags & XH_OUTPUT_BROKEN);
}

bool xh_put_page(xh_output *out, xh_page *page, const char *title) {
  static const char before_script[] = "<script>\n", after_script[] = "</script>\n</html>\n";
  xh_buffer front, data;
  xh_buffer_init(&data);
  put_head(xh_buffer_init(&front), page, title);
  xh_put(&front.output, xh_page_body);
  bool is_made = put_code_layout(&front.output, page);
  size_t other_bytes = xh_buffer_text(&front).size + sizeof before_script + strlen(xh_page_script) +
                       sizeof after_script;
  is_made = is_made && (is_served(page) || fit_saved_data(&data, page, other_bytes)) &&
            put_contents(out, &front) && put_contents(out, &data);
  xh_put(out, before_script);
  xh_put(out, xh_page_script);
  xh_put(out, after_script);
  xh_buffer_deinit(&front);
  xh_buffer_deinit(&data);
  return conclude(page, is_made);
}
