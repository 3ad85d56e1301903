#include "lines.h"

#include <xhost/views/indent.h>

enum { LEAST_NAME_WIDTH = 24, PUNCTUATION_WIDTH = 8, SHOWN_PAYLOAD = 200 };

bool lines_init(line_writer *lines, const xh_host *host, bool knows_the_trace) {
  lines->out = xh_primary_output(host);
  lines->has_starts = knows_the_trace;
  lines->names = (xh_names){.host = host, .escape = xh_put_plain};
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

// What stands before the name. `duration` may be NULL. Returns the columns it took, or 0.
static inline size_t begin_line(line_writer *lines, uint32_t thread, uint64_t time,
                                const uint64_t *duration, uint32_t depth) {
  xh_output *out = lines->out;
  if (!lines->has_heading)
    put_heading(lines);
  if (lines->has_starts)
    xh_put_start_cell(out, &lines->cells, time);
  if (duration)
    xh_put_duration_cell(out, &lines->cells, *duration);
  else
    xh_put_repeated(out, ' ', lines->cells.duration_width + XH_CELL_GAP);
  if (!xh_put_thread_cell(out, &lines->cells, thread))
    return 0;
  return lines->margin + xh_put_indent(out, depth, lines->levels);
}

// `used` is how many columns the rest of the line takes.
static inline bool put_name(line_writer *lines, uint32_t function, size_t used) {
  xh_output *out = lines->out;
  xh_text name = xh_escaped_name(&lines->names, function);
  used += PUNCTUATION_WIDTH;
  if (name.bytes && out->columns)
    xh_put_fitted(out, name.bytes,
                  out->columns > used + LEAST_NAME_WIDTH ? out->columns - used : LEAST_NAME_WIDTH);
  else if (name.bytes)
    xh_put_bytes(out, name.bytes, name.size);
  return name.bytes;
}

static inline bool put_call(line_writer *lines, uint32_t function, size_t used) {
  xh_text arguments = lines->has_arguments ? xh_buffer_text(&lines->arguments) : (xh_text){"", 0};
  if (!used || !put_name(lines, function, used + arguments.size))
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
  if (!put_call(lines, frame->function, begin_line(lines, thread, frame->start, NULL, depth)))
    return false;
  xh_put(lines->out, " {\n");
  return true;
}

bool put_leaf(line_writer *lines, const xh_call *call, xh_array results) {
  if (!put_call(lines, call->function,
                begin_line(lines, call->thread, call->start, &call->duration, call->depth)))
    return false;
  end_call(lines, call, results);
  return true;
}

bool put_closing(line_writer *lines, const xh_call *call, uint64_t time, xh_array results) {
  size_t used = begin_line(lines, call->thread, time, &call->duration, call->depth);
  xh_put(lines->out, "} ");
  if (!used || !put_name(lines, call->function, used))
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
  xh_names_deinit(&lines->names);
  xh_buffer_deinit(&lines->arguments);
}
