// The table for people. Its columns have fixed widths, so that rows need not be kept.
#include "listing.h"
#include <xhost/views/indent.h>

enum { RANK_WIDTH = 4, START_WIDTH = 14, TIME_WIDTH = 8, TICKS_WIDTH = 17, THREAD_WIDTH = 7 };
enum { DEPTH_WIDTH = 5, GAP = 2, LEAST_NAME_WIDTH = 24, FLAGS_WIDTH = 11, SECOND = 1000000000 };
enum { TIMESTAMP_WIDTH = 20 };

static const char FROM_CALLER[] = " \xe2\x86\x90 ";

typedef struct cells {
  const char *rank, *start, *duration, *self, *thread, *depth;
} cells;

static size_t put_cell(xh_output *out, const char *text, size_t width) {
  size_t own_width = xh_text_width(text);
  size_t padding = own_width < width ? width - own_width : 0;
  xh_put_repeated(out, ' ', padding);
  xh_put(out, text);
  xh_put_repeated(out, ' ', GAP);
  return padding + own_width + GAP;
}

// Returns how many columns they took.
static size_t put_cells(const listing *list, cells row) {
  size_t time_width = list->trace->frequency ? TIME_WIDTH : TICKS_WIDTH;
  size_t used = list->is_ranked ? put_cell(list->out, row.rank, RANK_WIDTH) : 0;
  used += put_cell(list->out, row.start, list->trace->frequency ? START_WIDTH : TIMESTAMP_WIDTH);
  used += put_cell(list->out, row.duration, time_width);
  used += put_cell(list->out, row.self, time_width);
  used += put_cell(list->out, row.thread, THREAD_WIDTH);
  return used + put_cell(list->out, row.depth, DEPTH_WIDTH);
}

void put_text_heading(const listing *list) {
  bool is_bold = list->out->flags & XH_OUTPUT_COLOUR;
  xh_put(list->out, is_bold ? "\033[1m" : "");
  put_cells(list, (cells){"rank", "start", "duration", "self", "thread", "depth"});
  xh_printf(list->out, "function%scaller%s\n", FROM_CALLER, is_bold ? "\033[0m" : "");
}

static xh_label number_label(int64_t number) {
  xh_label label = {"-"};
  *xh_digits(label.text + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number) = '\0';
  return label;
}

// As --overlap-to takes it: with every digit, and not before the call's own tick.
static xh_label start_label(const xh_trace *trace, uint64_t time) {
  uint64_t ticks = time > trace->first_time ? time - trace->first_time : 0;
  xh_label label = {{0}};
  if (trace->frequency == 0) {
    *xh_digits(label.text, time) = '\0';
    return label;
  }
  uint64_t nanoseconds = xh_rescale(ticks, trace->frequency, SECOND);
  if (nanoseconds < UINT64_MAX && xh_rescale(nanoseconds, SECOND, trace->frequency) < ticks)
    nanoseconds++;
  memcpy(xh_decimals(xh_digits(label.text, nanoseconds / SECOND), nanoseconds % SECOND, SECOND),
         "s", 2);
  return label;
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

void put_text_row(const listing *list, const xh_call *call, standing place, xh_text name,
                  xh_text caller) {
  xh_output *out = list->out;
  if (place.rank > 1 && place.level == 0)
    xh_put_char(out, '\n');
  uint64_t frequency = list->trace->frequency;
  size_t used =
      put_cells(list, (cells){place.level ? "" : number_label((int64_t)place.rank).text,
                              start_label(list->trace, call->start).text,
                              xh_time_label((double)call->duration, frequency).text,
                              xh_time_label((double)call->self, frequency).text,
                              number_label(xh_thread_of(list->host, call->thread)->thread_id).text,
                              number_label(call->depth).text});
  used += xh_put_indent(out, place.level, xh_indent_levels(out, used));
  // In a subtree the indentation shows the caller.
  bool shows_caller = call->caller && place.level == 0;
  bool is_flagged = call->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND | XH_CALL_NEGATIVE);
  if (out->columns) {
    put_fitted_names(list, name.bytes, shows_caller ? caller.bytes : NULL,
                     used + (is_flagged ? FLAGS_WIDTH : 0));
  } else {
    xh_put_bytes(out, name.bytes, name.size);
    xh_put(out, shows_caller ? FROM_CALLER : "");
    xh_put_bytes(out, caller.bytes, shows_caller ? caller.size : 0);
  }
  if (is_flagged) {
    xh_put(out, "  [");
    put_flags(out, call->flags, "", ", ");
    xh_put_char(out, ']');
  }
  xh_put_char(out, '\n');
}
