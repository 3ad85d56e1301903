/* The cells of a table that has a row for each call. They have fixed widths, so that rows need not
 * be kept, and are fast enough for millions of rows. Each is followed by a gap. */
#ifndef XHOST_VIEWS_CALL_CELLS_H
#define XHOST_VIEWS_CALL_CELLS_H

#include <xhost/events.h>
#include <xhost/kit/pieces.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

#define XH_CELL_GAP 2u
/* The flags that tell of damage or cuts. */
#define XH_CALL_FLAWS (XH_CALL_PARTIAL | XH_CALL_UNWOUND | XH_CALL_NEGATIVE)

typedef struct xh_call_cells {
  size_t start_width;
  size_t duration_width;
  /* The rest is private. */
  const xh_host *host;
  const xh_trace *trace;
  size_t id_width;
  size_t name_width;
  struct xh_duration_cell *recent_durations;
  uint64_t recent_start; /* in nanoseconds, with its last four digits 0 */
  char recent_start_cell[17];
  xh_pieces threads;
} xh_call_cells;

/* False when memory runs out. Call xh_call_cells_deinit in either case. */
bool xh_call_cells_init(xh_call_cells *cells, const xh_host *host);
/* Also safe on zeroed cells. */
void xh_call_cells_deinit(xh_call_cells *cells);

/* Aligns the text to the right. Returns the columns that it took. */
size_t xh_put_cell(xh_output *out, const char *text, size_t width);
/* A time from the trace's first, as a time option takes it: with every digit, and not before its
 * own tick. A timestamp if the frequency is unknown. */
void xh_put_start_cell(xh_output *out, xh_call_cells *cells, uint64_t time);
void xh_put_duration_cell(xh_output *out, xh_call_cells *cells, uint64_t ticks);

/* Makes room in the threads' cells for the longest id, and adds names if there are any. The threads
 * must be final; see XH_WANT_FIRST_TIME. */
void xh_show_thread_names(xh_call_cells *cells);
/* Returns the columns that it took, which each thread's cell takes too. */
size_t xh_put_thread_heading(xh_output *out, const xh_call_cells *cells);
/* Its id, and perhaps "server/worker". False when memory runs out. */
bool xh_put_thread_cell(xh_output *out, xh_call_cells *cells, uint32_t thread);

/* The words for XH_CALL_FLAWS, with `separator` between them. */
void xh_put_flag_words(xh_output *out, uint32_t flags, const char *quote, const char *separator);
/* The same as "  [open]", or nothing. */
void xh_put_flags_note(xh_output *out, uint32_t flags);

XH_END_KIT
#endif
