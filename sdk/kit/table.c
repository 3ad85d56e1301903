#include <xhost/kit/names.h>
#include <xhost/kit/table.h>

enum { GAP = 2, LEAST_LAST_WIDTH = 24 };

typedef struct column {
  size_t width;
  bool aligns_left;
} column;

struct xh_table {
  XH_VECTOR(column) columns;
  size_t cell_count;
  xh_buffer cells; // escaped, each with its NUL; the headings come first
};

xh_table *xh_table_create(const char *headings) {
  xh_table *table = calloc(1, sizeof *table);
  if (!table)
    return NULL;
  xh_buffer_init(&table->cells);
  if (headings)
    xh_table_add_columns(table, headings);
  return table;
}

XH_PRINTF(2, 0) static void add_cell(xh_table *table, const char *format, va_list arguments) {
  xh_buffer text;
  xh_vprintf(xh_buffer_init(&text), format, arguments);
  xh_table_cell(table, xh_buffer_text(&text).bytes);
  xh_buffer_deinit(&text);
}

void xh_table_add_column(xh_table *table, bool aligns_left, const char *format, ...) {
  if (table && !XH_PUSH(table->columns, (column){0, aligns_left}))
    table->cells.output.flags |= XH_OUTPUT_BROKEN;
  va_list arguments;
  va_start(arguments, format);
  add_cell(table, format, arguments);
  va_end(arguments);
}

void xh_table_add_columns(xh_table *table, const char *headings) {
  for (const char *at = headings;; at++) {
    bool aligns_left = *at == '<';
    at += aligns_left;
    size_t length = strcspn(at, "|");
    xh_table_add_column(table, aligns_left, "%.*s", (int)length, at);
    at += length;
    if (!*at)
      return;
  }
}

void xh_table_cell(xh_table *table, const char *text) {
  if (!table)
    return;
  xh_put_plain(&table->cells.output, text);
  xh_put_char(&table->cells.output, '\0');
  table->cell_count++;
}

void xh_table_cellf(xh_table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_cell(table, format, arguments);
  va_end(arguments);
}

// Returns the width of all before the last column.
static size_t measure(xh_table *table, const char *cell) {
  size_t count = table->columns.count;
  for (size_t i = 0; i < table->cell_count; i++, cell += strlen(cell) + 1) {
    column *its = &table->columns.items[i % count];
    size_t width = i % count == count - 1 && its->aligns_left ? 0 : xh_text_width(cell);
    if (its->width < width)
      its->width = width;
  }
  size_t total = 0;
  for (size_t i = 0; i + 1 < count; i++)
    total += table->columns.items[i].width + GAP;
  return total;
}

static void put_padded(xh_output *out, const char *cell, column its) {
  size_t padding = its.width - xh_text_width(cell);
  xh_put_repeated(out, ' ', its.aligns_left ? 0 : padding);
  xh_put(out, cell);
  xh_put_repeated(out, ' ', its.aligns_left ? padding : 0);
}

// Indentation shows a tree's shape, so it is kept whatever else must go.
static void put_last(xh_output *out, const char *cell, size_t used) {
  if (!out->columns) {
    xh_put(out, cell);
    return;
  }
  size_t indent = strspn(cell, " ");
  size_t digits = indent && cell[indent] == '[' ? strspn(cell + indent + 1, "0123456789") : 0;
  if (digits && strncmp(cell + indent + 1 + digits, "] ", 2) == 0)
    indent += digits + 3; // the level, from xh_put_indent
  used += indent;
  xh_put_bytes(out, cell, indent);
  xh_put_fitted(out, cell + indent,
                out->columns > used + LEAST_LAST_WIDTH ? out->columns - used : LEAST_LAST_WIDTH);
}

bool xh_table_write(xh_table *table, xh_output *out) {
  if (!table)
    return false;
  const char *cell = xh_buffer_text(&table->cells).bytes;
  if (table->cells.output.flags & XH_OUTPUT_BROKEN || table->columns.count == 0)
    return false;
  size_t used = measure(table, cell);
  size_t count = table->columns.count;
  bool is_bold = out->flags & XH_OUTPUT_COLOUR;
  xh_put(out, is_bold ? "\033[1m" : "");
  for (size_t i = 0; i < table->cell_count; i++, cell += strlen(cell) + 1) {
    column its = table->columns.items[i % count];
    bool is_last = i % count == count - 1;
    if (is_last && its.aligns_left)
      put_last(out, cell, used);
    else
      put_padded(out, cell, its);
    xh_put(out, is_bold && i == count - 1 ? "\033[0m" : "");
    xh_put_repeated(out, is_last ? '\n' : ' ', is_last ? 1 : GAP);
  }
  return true;
}

void xh_table_destroy(xh_table *table) {
  if (!table)
    return;
  free(table->columns.items);
  xh_buffer_deinit(&table->cells);
  free(table);
}

bool xh_table_finish(xh_table *table, xh_output *out) {
  bool is_written = xh_table_write(table, out);
  xh_table_destroy(table);
  return is_written;
}
