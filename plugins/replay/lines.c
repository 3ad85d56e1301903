#include "lines.h"

#include <xhost/kit/names.h>
#include <xhost/views/indent.h>

enum { LEAST_NAME_WIDTH = 24, PUNCTUATION_WIDTH = 8, SHOWN_PAYLOAD = 200, KEPT_INDENTS = 1024 };

bool lines_init(line_writer *lines, const xh_host *host, bool knows_the_trace) {
  lines->out = xh_primary_output(host);
  lines->has_starts = knows_the_trace;
  lines->host = host;
  xh_buffer_init(&lines->arguments);
  return xh_call_cells_init(&lines->cells, host);
}

bool keep_arguments(line_writer *lines, xh_array values) {
  lines->has_arguments = values.count;
  if (!values.count)
    return true;
  xh_buffer_clear(&lines->arguments);
  xh_put_values(&lines->arguments.output, values, xh_put_plain);
  return !(lines->arguments.output.flags & XH_OUTPUT_BROKEN);
}

static void put_heading(line_writer *lines) {
  xh_output *out = lines->out;
  xh_call_cells *cells = &lines->cells;
  bool is_bold = out->flags & XH_OUTPUT_COLOUR;
  xh_put(out, is_bold ? "\033[1m" : "");
  if (lines->has_starts) {
    xh_show_thread_names(cells);
    lines->margin += xh_put_cell(out, "time", cells->start_width);
  }
  lines->margin += xh_put_cell(out, "duration", cells->duration_width);
  lines->margin += xh_put_thread_heading(out, cells);
  xh_put(out, is_bold ? "function\033[0m\n" : "function\n");
  lines->levels = xh_indent_levels(out, lines->margin);
  lines->has_heading = true;
}

static void make_indent(xh_output *out, const void *context, uint32_t depth) {
  xh_put_indent(out, depth, ((const line_writer *)context)->levels);
}

static void make_opening_name(xh_output *out, const void *context, uint32_t function) {
  xh_put_plain(out, xh_name_of(((const line_writer *)context)->host, function));
}

// The opening has said the rest of a C++ name.
static void make_closing_name(xh_output *out, const void *context, uint32_t function) {
  const line_writer *lines = context;
  const char *name = xh_name_of(lines->host, function);
  bool is_group = xh_function_of(lines->host, function)->flags & XH_FUNCTION_GROUP;
  xh_buffer buffer;
  xh_buffer_init(&buffer);
  xh_put_plain(out, is_group ? name : xh_short_name(&buffer, name));
  xh_buffer_deinit(&buffer);
}

// What stands before the name. `duration` may be NULL.
static inline bool begin_line(line_writer *lines, uint32_t thread, uint64_t time,
                              const uint64_t *duration, uint32_t depth) {
  static const char blanks[32] = "                               ";
  xh_output *out = lines->out;
  if (!lines->has_heading)
    put_heading(lines);
  if (lines->has_starts)
    xh_put_start_cell(out, &lines->cells, time);
  if (duration)
    xh_put_duration_cell(out, &lines->cells, *duration);
  else
    out->cursor = (char *)memcpy(xh_room(out, sizeof blanks), blanks, sizeof blanks) +
                  lines->cells.duration_width + XH_CELL_GAP;
  if (!xh_put_thread_cell(out, &lines->cells, thread))
    return false;
  if (depth < KEPT_INDENTS)
    return xh_put_piece(out, &lines->indents, depth, make_indent, lines);
  make_indent(out, lines, depth);
  return true;
}

// For a terminal. `rest` is how many columns the values behind the name take.
static void put_fitted_name(line_writer *lines, xh_piece_maker make, uint32_t function,
                            uint32_t depth, size_t rest) {
  xh_buffer name;
  size_t used = lines->margin + xh_put_indent(xh_buffer_init(&name), depth, lines->levels) +
                PUNCTUATION_WIDTH + rest;
  size_t columns = lines->out->columns;
  xh_buffer_clear(&name);
  make(&name.output, lines, function);
  xh_put_fitted(lines->out, xh_buffer_text(&name).bytes,
                columns > used + LEAST_NAME_WIDTH ? columns - used : LEAST_NAME_WIDTH);
  xh_buffer_deinit(&name);
}

static inline bool put_call(line_writer *lines, uint32_t function, uint32_t depth) {
  xh_text arguments = lines->has_arguments ? xh_buffer_text(&lines->arguments) : (xh_text){"", 0};
  if (lines->out->columns)
    put_fitted_name(lines, make_opening_name, function, depth, arguments.size);
  else if (!xh_put_piece(lines->out, &lines->opening_names, function, make_opening_name, lines))
    return false;
  if (lines->has_arguments) {
    xh_put(lines->out, " (");
    xh_put_bytes(lines->out, arguments.bytes, arguments.size);
    xh_put_char(lines->out, ')');
  }
  return true;
}

static inline void end_call(line_writer *lines, const xh_call *call, xh_array results) {
  if (results.count) {
    xh_put(lines->out, " \xe2\x86\x92 ");
    xh_put_values(lines->out, results, xh_put_plain);
  }
  if (call->flags)
    xh_put_flags_note(lines->out, call->flags);
  xh_put_char(lines->out, '\n');
}

bool put_opening(line_writer *lines, uint32_t thread, const xh_stack_frame *frame, uint32_t depth) {
  if (!begin_line(lines, thread, frame->start, NULL, depth) ||
      !put_call(lines, frame->function, depth))
    return false;
  xh_put(lines->out, " {\n");
  return true;
}

bool put_leaf(line_writer *lines, const xh_call *call, xh_array results) {
  if (!begin_line(lines, call->thread, call->start, &call->duration, call->depth) ||
      !put_call(lines, call->function, call->depth))
    return false;
  end_call(lines, call, results);
  return true;
}

bool put_closing(line_writer *lines, const xh_call *call, uint64_t time, xh_array results) {
  if (!begin_line(lines, call->thread, time, &call->duration, call->depth))
    return false;
  xh_put(lines->out, "} ");
  if (lines->out->columns)
    put_fitted_name(lines, make_closing_name, call->function, call->depth, 0);
  else if (!xh_put_piece(lines->out, &lines->closing_names, call->function, make_closing_name,
                         lines))
    return false;
  end_call(lines, call, results);
  return true;
}

bool put_event(line_writer *lines, const xh_record *event, const xh_detail *detail,
               uint32_t depth) {
  xh_output *out = lines->out;
  if (!begin_line(lines, event->thread, event->time, NULL, depth))
    return false;
  xh_put(out, "* event");
  if (event->kind == XH_RECORD_TYPED_EVENT)
    xh_printf(out, " %u", detail->event_type);
  if (detail->data_size) {
    xh_put_char(out, ' ');
    xh_put_json_bytes(out, detail->data, (size_t)xh_least(detail->data_size, SHOWN_PAYLOAD));
    xh_put(out, detail->data_size > SHOWN_PAYLOAD ? "..." : "");
  }
  if (detail->values.count) {
    xh_put(out, " (");
    xh_put_values(out, detail->values, xh_put_plain);
    xh_put_char(out, ')');
  }
  xh_put_char(out, '\n');
  return true;
}

void lines_deinit(line_writer *lines) {
  xh_call_cells_deinit(&lines->cells);
  xh_pieces_deinit(&lines->indents);
  xh_pieces_deinit(&lines->opening_names);
  xh_pieces_deinit(&lines->closing_names);
  xh_buffer_deinit(&lines->arguments);
}
