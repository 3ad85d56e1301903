#include <inttypes.h>
#include <stdio.h>
#include <xhost/formats/marks.h>
#include <xhost/kit/names.h>
#include <xhost/kit/units.h>
#include <xhost/views/call_cells.h>

enum { START_WIDTH = 14, TIMESTAMP_WIDTH = 20, TIME_WIDTH = 8, TICKS_WIDTH = 17 };
enum { ID_WIDTH = 7, WIDEST_NAME = 32, RECENT_DURATIONS = 1 << 14, SECOND = 1000000000 };

// Wording a duration takes longer than the rest of its row, and the same ones come back.
typedef struct xh_duration_cell {
  uint64_t ticks;
  char text[23];
  uint8_t size; // 0 if unused
} duration_cell;

bool xh_call_cells_init(xh_call_cells *cells, const xh_host *host) {
  const xh_trace *trace = xh_trace_of(host);
  *cells = (xh_call_cells){.start_width = trace->frequency ? START_WIDTH : TIMESTAMP_WIDTH,
                           .duration_width = trace->frequency ? TIME_WIDTH : TICKS_WIDTH,
                           .host = host,
                           .trace = trace,
                           .recent_durations = calloc(RECENT_DURATIONS, sizeof(duration_cell))};
  return cells->recent_durations;
}

void xh_call_cells_deinit(xh_call_cells *cells) {
  for (size_t i = 0; i < cells->threads.count; i++)
    free((void *)cells->threads.items[i].bytes);
  free(cells->threads.items);
  free(cells->recent_durations);
  *cells = (xh_call_cells){0};
}

static size_t padding_for(const char *text, size_t width) {
  size_t own_width = xh_text_width(text);
  return own_width < width ? width - own_width : 0;
}

size_t xh_put_cell(xh_output *out, const char *text, size_t width) {
  size_t padding = padding_for(text, width);
  xh_put_repeated(out, ' ', padding);
  xh_put(out, text);
  xh_put_repeated(out, ' ', XH_CELL_GAP);
  return padding + xh_text_width(text) + XH_CELL_GAP;
}

static uint64_t nanoseconds_from_first(const xh_trace *trace, uint64_t time) {
  uint64_t ticks = time > trace->first_time ? time - trace->first_time : 0;
  if (trace->frequency == SECOND)
    return ticks;
  uint64_t nanoseconds = xh_rescale(ticks, trace->frequency, SECOND);
  return nanoseconds +
         (nanoseconds < UINT64_MAX && xh_rescale(nanoseconds, SECOND, trace->frequency) < ticks);
}

void xh_put_start_cell(xh_output *out, const xh_call_cells *cells, uint64_t time) {
  if (cells->trace->frequency == 0) {
    xh_label label;
    *xh_digits(label.text, time) = '\0';
    xh_put_cell(out, label.text, cells->start_width);
    return;
  }
  uint64_t nanoseconds = nanoseconds_from_first(cells->trace, time);
  uint64_t seconds = nanoseconds / SECOND;
  char *to = xh_room(out, 3 * XH_DIGITS_ROOM);
  to[0] = to[1] = ' ';
  to = xh_digits(to + (seconds < 10) + (seconds < 100), seconds);
  out->cursor = xh_decimals(to, nanoseconds % SECOND, SECOND);
  xh_put(out, "s  ");
}

void xh_put_duration_cell(xh_output *out, xh_call_cells *cells, uint64_t ticks) {
  duration_cell *recent = &cells->recent_durations[ticks % RECENT_DURATIONS];
  if (!recent->size || recent->ticks != ticks) {
    xh_label label = xh_time_label((double)ticks, cells->trace->frequency);
    size_t padding = padding_for(label.text, cells->duration_width), size = strlen(label.text);
    if (padding + size + XH_CELL_GAP > sizeof recent->text) {
      xh_put_cell(out, label.text, cells->duration_width);
      return;
    }
    memset(recent->text, ' ', sizeof recent->text);
    memcpy(recent->text + padding, label.text, size);
    recent->size = (uint8_t)(padding + size + XH_CELL_GAP);
    recent->ticks = ticks;
  }
  memcpy(xh_room(out, sizeof recent->text), recent->text, sizeof recent->text);
  out->cursor += recent->size;
}

// "process/thread", or the one name that there is.
static const char *spell_names(xh_buffer *buffer, const xh_thread *thread) {
  xh_output *out = xh_buffer_init(buffer);
  const char *process = thread->process_name ? thread->process_name : "";
  bool has_own = thread->name && strcmp(thread->name, process) != 0;
  xh_put_plain(out, process);
  xh_put(out, has_own && *process ? "/" : "");
  xh_put_plain(out, has_own ? thread->name : "");
  return xh_buffer_text(buffer).bytes;
}

void xh_show_thread_names(xh_call_cells *cells) {
  for (uint32_t i = xh_traces(cells->host)->thread_count(cells->host); i-- > 0;) {
    xh_buffer names;
    size_t width = xh_text_width(spell_names(&names, xh_thread_of(cells->host, i)));
    if (width > cells->name_width)
      cells->name_width = (size_t)xh_least(width, WIDEST_NAME);
    xh_buffer_deinit(&names);
  }
}

size_t xh_put_thread_heading(xh_output *out, const xh_call_cells *cells) {
  size_t names = cells->name_width ? cells->name_width + 1 : 0;
  size_t used = xh_put_cell(out, "thread", ID_WIDTH);
  xh_put_repeated(out, ' ', names);
  return used + names;
}

// Of a name that is too long, the end says more: it is the thread's own.
static void put_names(xh_output *out, const xh_thread *thread, size_t width) {
  xh_buffer buffer;
  const char *names = spell_names(&buffer, thread);
  size_t own_width = xh_text_width(names);
  if (own_width > width) {
    xh_put(out, "\xe2\x80\xa6");
    for (; own_width >= width; own_width -= (*++names & 0xc0) != 0x80)
      ;
    own_width++;
  }
  xh_put(out, names);
  xh_put_repeated(out, ' ', width - own_width);
  xh_buffer_deinit(&buffer);
}

static xh_text make_thread_cell(const xh_call_cells *cells, const xh_thread *thread) {
  xh_buffer buffer;
  xh_output *out = xh_buffer_init(&buffer);
  xh_printf(out, "%*" PRId64, ID_WIDTH, thread->thread_id);
  if (cells->name_width) {
    xh_put_char(out, ' ');
    put_names(out, thread, cells->name_width);
  }
  xh_put_repeated(out, ' ', XH_CELL_GAP);
  xh_text cell = xh_buffer_text(&buffer);
  cell.bytes = strdup(cell.bytes);
  xh_buffer_deinit(&buffer);
  return cell;
}

bool xh_put_thread_cell(xh_output *out, xh_call_cells *cells, uint32_t thread) {
  if (!XH_EXTEND(cells->threads, (size_t)thread + 1))
    return false;
  xh_text *cell = &cells->threads.items[thread];
  if (!cell->bytes)
    *cell = make_thread_cell(cells, xh_thread_of(cells->host, thread));
  if (cell->bytes)
    xh_put_bytes(out, cell->bytes, cell->size);
  return cell->bytes;
}

void xh_put_flag_words(xh_output *out, uint32_t flags, const char *quote, const char *separator) {
  const char *before = "";
  XH_EACH (xh_mark, mark, xh_record_marks()) {
    if (flags & mark->flag) {
      xh_printf(out, "%s%s%s%s", before, quote, mark->word, quote);
      before = separator;
    }
  }
  if (flags & XH_CALL_NEGATIVE)
    xh_printf(out, "%s%snegative%s", before, quote, quote);
}

void xh_put_flags_note(xh_output *out, uint32_t flags) {
  if (!(flags & XH_CALL_FLAWS))
    return;
  xh_put(out, "  [");
  xh_put_flag_words(out, flags, "", ", ");
  xh_put_char(out, ']');
}
