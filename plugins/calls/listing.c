#include "listing.h"

#include <inttypes.h>

static bool begin(listing *list) {
  static const xh_escaper escapers[] = {xh_put_plain, xh_put_csv, xh_put_json, xh_put_json, NULL};
  list->trace = xh_trace_of(list->host);
  list->out = xh_primary_output(list->host);
  list->names = (xh_names){.host = list->host, .escape = escapers[list->format]};
  if (list->format == FORMAT_CSV)
    put_csv_heading(list);
  if (list->format == FORMAT_JSON)
    xh_printf(list->out, "{\"frequency\":%" PRIu64 ",\"calls\":[", list->trace->frequency);
  if (list->format == FORMAT_CHROME) {
    xh_chrome_init(&list->chrome, list->host, list->out);
    list->chrome.origin = list->trace->first_time;
  }
  return list->format != FORMAT_TEXT || put_text_heading(list);
}

static bool put_row(listing *list, const listed_call *row) {
  if (list->format == FORMAT_CHROME)
    return xh_chrome_call_with(&list->chrome, row->call, row->values);
  xh_text name = xh_escaped_name(&list->names, row->call->function);
  xh_text caller = xh_escaped_name(&list->names, row->call->caller);
  return name.bytes && caller.bytes &&
         (list->format == FORMAT_TEXT ? put_text_row : put_data_row)(list, row, name, caller);
}

bool listing_add(listing *list, const listed_call *row) {
  bool is_written = (list->out || begin(list)) && put_row(list, row);
  list->count++;
  return is_written;
}

bool listing_finish(listing *list) {
  if (!list->out && !begin(list))
    return false;
  if (list->format == FORMAT_JSON)
    xh_put(list->out, "\n]}\n");
  if (list->format == FORMAT_CHROME)
    xh_chrome_finish(&list->chrome);
  return true;
}

void listing_deinit(listing *list) {
  xh_names_deinit(&list->names);
  xh_chrome_deinit(&list->chrome);
  xh_call_cells_deinit(&list->cells);
  free_thread_fields(list);
}
