// The table for people. Its columns have fixed widths, so that rows need not be kept.
#include "listing.h"
#include <xhost/views/indent.h>

enum { RANK_WIDTH = 4, DEPTH_WIDTH = 5, LEAST_NAME_WIDTH = 24, FLAGS_WIDTH = 11 };

static const char FROM_CALLER[] = " \xe2\x86\x90 ";

bool put_text_heading(listing *list) {
  xh_output *out = list->out;
  if (!xh_call_cells_init(&list->cells, list->host))
    return false;
  if (list->has_thread_names)
    xh_show_thread_names(&list->cells);
  bool is_bold = out->flags & XH_OUTPUT_COLOUR;
  xh_put(out, is_bold ? "\033[1m" : "");
  list->margin = list->is_ranked ? xh_put_cell(out, "rank", RANK_WIDTH) : 0;
  list->margin += xh_put_cell(out, "start", list->cells.start_width);
  list->margin += xh_put_cell(out, "duration", list->cells.duration_width);
  list->margin += xh_put_cell(out, "self", list->cells.duration_width);
  list->margin += xh_put_thread_heading(out, &list->cells);
  list->margin += xh_put_cell(out, "depth", DEPTH_WIDTH);
  xh_printf(out, "function%scaller%s\n", FROM_CALLER, is_bold ? "\033[0m" : "");
  return true;
}

static xh_label number_label(uint64_t number) {
  xh_label label;
  *xh_digits(label.text, number) = '\0';
  return label;
}

static bool put_cells(listing *list, const listed_call *row) {
  xh_output *out = list->out;
  if (list->is_ranked)
    xh_put_cell(out, row->level ? "" : number_label(row->rank).text, RANK_WIDTH);
  xh_put_start_cell(out, &list->cells, row->call->start);
  xh_put_duration_cell(out, &list->cells, row->call->duration);
  xh_put_duration_cell(out, &list->cells, row->call->self);
  if (!xh_put_thread_cell(out, &list->cells, row->call->thread))
    return false;
  xh_put_cell(out, number_label(row->call->depth).text, DEPTH_WIDTH);
  return true;
}

// The caller gets what the function leaves, but at least a third.
static void put_fitted_names(const listing *list, const char *name, const char *caller,
                             size_t used) {
  size_t columns = list->out->columns;
  size_t room = columns > used + LEAST_NAME_WIDTH ? columns - used : LEAST_NAME_WIDTH;
  if (!caller) {
    xh_put_fitted(list->out, name, room);
    return;
  }
  room -= xh_text_width(FROM_CALLER);
  size_t caller_width = xh_text_width(caller);
  size_t name_room = room - (caller_width < room / 3 ? caller_width : room / 3);
  size_t name_width = xh_text_width(name);
  xh_put_fitted(list->out, name, name_room);
  xh_put(list->out, FROM_CALLER);
  xh_put_fitted(list->out, caller, room - (name_width < name_room ? name_width : name_room));
}

bool put_text_row(listing *list, const listed_call *row, xh_text name, xh_text caller) {
  xh_output *out = list->out;
  if (row->rank > 1 && row->level == 0)
    xh_put_char(out, '\n');
  if (!put_cells(list, row))
    return false;
  size_t used = list->margin + xh_put_indent(out, row->level, xh_indent_levels(out, list->margin));
  // In a subtree the indentation shows the caller.
  bool shows_caller = row->call->caller && row->level == 0;
  if (out->columns) {
    put_fitted_names(list, name.bytes, shows_caller ? caller.bytes : NULL,
                     used + (row->call->flags & XH_CALL_FLAWS ? FLAGS_WIDTH : 0));
  } else {
    xh_put_bytes(out, name.bytes, name.size);
    xh_put(out, shows_caller ? FROM_CALLER : "");
    xh_put_bytes(out, caller.bytes, shows_caller ? caller.size : 0);
  }
  if (row->values.count) {
    xh_put(out, "  (");
    xh_put_values(out, row->values, xh_put_plain);
    xh_put_char(out, ')');
  }
  xh_put_flags_note(out, row->call->flags);
  xh_put_char(out, '\n');
  return true;
}
