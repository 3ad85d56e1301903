// The lines of a replay. Each function that returns a bool is false when memory runs out.
#ifndef REPLAY_LINES_H
#define REPLAY_LINES_H

#include <xhost/kit/stack.h>
#include <xhost/views/call_cells.h>
#include <xhost/xhost.h>

typedef struct line_writer {
  const xh_host *host;
  xh_output *out;
  bool has_heading;
  bool has_starts;
  size_t margin; // the columns before the indentation
  uint32_t levels;
  xh_call_cells cells;
  xh_pieces indents;       // by depth
  xh_pieces opening_names; // by function
  xh_pieces closing_names;
  xh_buffer arguments; // of the last entry, as text
  bool has_arguments;
} line_writer;

// `knows_the_trace`: its first time and its threads' names are final at the first line.
bool lines_init(line_writer *lines, const xh_host *host, bool knows_the_trace);
// For the next opening or leaf.
bool keep_arguments(line_writer *lines, xh_array values);

bool put_opening(line_writer *lines, uint32_t thread, const xh_stack_frame *frame, uint32_t depth);
bool put_leaf(line_writer *lines, const xh_call *call, xh_array results);
bool put_closing(line_writer *lines, const xh_call *call, uint64_t time, xh_array results);
bool put_event(line_writer *lines, const xh_record *event, const xh_detail *detail, uint32_t depth);
// Also safe on a zeroed writer.
void lines_deinit(line_writer *lines);

#endif
