#include <inttypes.h>
#include <xhost/formats/marks.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/names.h>
#include <xhost/kit/units.h>
#include <xhost/views/call_cells.h>

enum { START_WIDTH = 14, TIMESTAMP_WIDTH = 20, TIME_WIDTH = 8, TICKS_WIDTH = 17 };
enum { ID_WIDTH = 7, WIDEST_NAME = 32, RECENT_DURATIONS = 1 << 14, SECOND = 1000000000 };
enum { NEAR_STARTS = 10000 };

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
                           .id_width = ID_WIDTH,
                           .host = host,
                           .trace = trace,
                           .recent_start_cell = "  0.000000000s  ",
                           .recent_durations = calloc(RECENT_DURATIONS, sizeof(duration_cell))};
  return cells->recent_durations;
}

void xh_call_cells_deinit(xh_call_cells *cells) {
  xh_pieces_deinit(&cells->threads);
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

static void put_whole_start(xh_output *out, xh_call_cells *cells, uint64_t nanoseconds) {
  xh_label label;
  char *point = xh_digits(label.text, nanoseconds / SECOND);
  memcpy(xh_decimals(point, nanoseconds % SECOND, SECOND), "s", 2);
  size_t size = strlen(label.text);
  xh_put_cell(out, label.text, START_WIDTH);
  if (size > START_WIDTH)
    return;
  memset(cells->recent_start_cell, ' ', START_WIDTH);
  memcpy(cells->recent_start_cell + START_WIDTH - size, label.text, size);
  cells->recent_start = nanoseconds - nanoseconds % NEAR_STARTS;
}

// Rows follow each other closely, so most need only the last four digits of the one before changed.
void xh_put_start_cell(xh_output *out, xh_call_cells *cells, uint64_t time) {
  if (cells->trace->frequency == 0) {
    xh_label label;
    *xh_digits(label.text, time) = '\0';
    xh_put_cell(out, label.text, cells->start_width);
    return;
  }
  uint64_t nanoseconds = nanoseconds_from_first(cells->trace, time);
  if (nanoseconds < cells->recent_start || nanoseconds - cells->recent_start >= NEAR_STARTS) {
    put_whole_start(out, cells, nanoseconds);
    return;
  }
  uint32_t rest = (uint32_t)(nanoseconds - cells->recent_start);
  char *cell = xh_room(out, START_WIDTH + XH_CELL_GAP);
  memcpy(cell, cells->recent_start_cell, START_WIDTH + XH_CELL_GAP);
  for (char *digit = cell + START_WIDTH - 2; digit > cell + START_WIDTH - 6; digit--, rest /= 10)
    *digit = (char)('0' + rest % 10);
  out->cursor = cell + START_WIDTH + XH_CELL_GAP;
}

// False if it does not fit.
static bool fill(duration_cell *cell, const char *text, size_t width) {
  size_t padding = padding_for(text, width), size = strlen(text);
  if (padding + size + XH_CELL_GAP > sizeof cell->text)
    return false;
  memset(cell->text, ' ', sizeof cell->text);
  memcpy(cell->text + padding, text, size);
  cell->size = (uint8_t)(padding + size + XH_CELL_GAP);
  return true;
}

static __attribute__((noinline)) void put_new_duration(xh_output *out, const xh_call_cells *cells,
                                                       duration_cell *recent, uint64_t ticks) {
  xh_label label = xh_time_label((double)ticks, cells->trace->frequency);
  xh_put_cell(out, label.text, cells->duration_width);
  if (fill(recent, label.text, cells->duration_width))
    recent->ticks = ticks;
}

void xh_put_duration_cell(xh_output *out, xh_call_cells *cells, uint64_t ticks) {
  duration_cell *recent = &cells->recent_durations[ticks % RECENT_DURATIONS];
  if (!recent->size || recent->ticks != ticks) {
    put_new_duration(out, cells, recent, ticks);
    return;
  }
  // With its size, since 24 bytes take fewer moves than 23.
  char *to = xh_room(out, sizeof *recent);
  memcpy(to, (const char *)recent + offsetof(duration_cell, text), sizeof recent->text + 1);
  out->cursor = to + recent->size;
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
    const xh_thread *thread = xh_thread_of(cells->host, i);
    size_t id_width = strlen(xh_thread_label(thread, false).text);
    cells->id_width = id_width > cells->id_width ? id_width : cells->id_width;
    xh_buffer names;
    size_t width = xh_text_width(spell_names(&names, thread));
    if (width > cells->name_width)
      cells->name_width = (size_t)xh_least(width, WIDEST_NAME);
    xh_buffer_deinit(&names);
  }
}

size_t xh_put_thread_heading(xh_output *out, const xh_call_cells *cells) {
  size_t names = cells->name_width ? cells->name_width + 1 : 0;
  size_t used = xh_put_cell(out, "thread", cells->id_width);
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

static void make_thread_cell(xh_output *out, const void *context, uint32_t index) {
  const xh_call_cells *cells = context;
  const xh_thread *thread = xh_thread_of(cells->host, index);
  xh_printf(out, "%*" PRId64, (int)cells->id_width, thread->thread_id);
  if (cells->name_width) {
    xh_put_char(out, ' ');
    put_names(out, thread, cells->name_width);
  }
  xh_put_repeated(out, ' ', XH_CELL_GAP);
}

bool xh_put_thread_cell(xh_output *out, xh_call_cells *cells, uint32_t thread) {
  return xh_put_piece(out, &cells->threads, thread, make_thread_cell, cells);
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
