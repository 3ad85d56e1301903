// Writes a statement's rows as a table, as CSV or as JSON.
#include "sql.h"

#include <math.h>
#include <xhost/kit/names.h>

// A table's columns are as wide as its first rows need, so that memory does not follow its length.
enum { MEASURED_ROWS = 10000, WIDEST_COLUMN = 100 };

static const char *text_of(sqlite3_stmt *statement, int column) {
  const unsigned char *text = sqlite3_column_text(statement, column);
  return text ? (const char *)text : "";
}

static const char *heading_of(sqlite3_stmt *statement, int column) {
  const char *name = sqlite3_column_name(statement, column);
  return name ? name : "";
}

static void put_cell(xh_output *out, sqlite3_stmt *statement, int column, xh_escaper escape,
                     const char *null) {
  int type = sqlite3_column_type(statement, column);
  xh_label room;
  if (type == SQLITE_NULL) {
    xh_put(out, null);
  } else if (type == SQLITE_INTEGER) {
    xh_put_signed(out, sqlite3_column_int64(statement, column));
  } else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(statement, column))) {
    xh_value real = {.type = XH_VALUE_REAL, .real = sqlite3_column_double(statement, column)};
    xh_put(out, xh_value_text(&real, &room));
  } else {
    escape(out, text_of(statement, column));
  }
}

// SQLITE_ROW, SQLITE_DONE or an error.
static int step(xh_output *out, sqlite3_stmt *statement) {
  return out->flags & XH_OUTPUT_BROKEN ? SQLITE_DONE : sqlite3_step(statement);
}

static int write_csv(xh_output *out, sqlite3_stmt *statement) {
  int columns = sqlite3_column_count(statement), code;
  for (int i = 0; i < columns; i++) {
    xh_put_csv(out, heading_of(statement, i));
    xh_put_char(out, i + 1 < columns ? ',' : '\n');
  }
  while ((code = step(out, statement)) == SQLITE_ROW)
    for (int i = 0; i < columns; i++) {
      put_cell(out, statement, i, xh_put_csv, "");
      xh_put_char(out, i + 1 < columns ? ',' : '\n');
    }
  return code;
}

static int write_json(xh_output *out, const xh_host *host, sqlite3_stmt *statement) {
  int columns = sqlite3_column_count(statement), code;
  xh_put(out, "{\"frequency\":");
  xh_put_unsigned(out, xh_trace_of(host)->frequency);
  xh_put(out, ",\"rows\":[");
  for (bool is_first = true; (code = step(out, statement)) == SQLITE_ROW; is_first = false) {
    xh_put(out, is_first ? "\n{" : ",\n{");
    for (int i = 0; i < columns; i++) {
      xh_put_json(out, heading_of(statement, i));
      xh_put_char(out, ':');
      put_cell(out, statement, i, xh_put_json, "null");
      xh_put_char(out, i + 1 < columns ? ',' : '}');
    }
  }
  if (code == SQLITE_DONE)
    xh_put(out, "\n]}\n");
  return code;
}

typedef struct text_column {
  size_t width;
  bool has_text; // and so is aligned left
} text_column;

typedef struct text_table {
  xh_buffer cells; // escaped, each with its NUL
  text_column *columns;
  int column_count;
} text_table;

static void add_row(text_table *table, sqlite3_stmt *statement, bool is_measured) {
  for (int i = 0; i < table->column_count; i++) {
    table->columns[i].has_text |= is_measured && sqlite3_column_type(statement, i) == SQLITE_TEXT;
    put_cell(&table->cells.output, statement, i, xh_put_plain, "-");
    xh_put_char(&table->cells.output, '\0');
  }
}

static void measure_rows(text_table *table) {
  xh_text cells = xh_buffer_text(&table->cells);
  int i = 0;
  for (const char *cell = cells.bytes; cell < cells.bytes + cells.size; cell += strlen(cell) + 1) {
    size_t width = (size_t)xh_least(xh_text_width(cell), WIDEST_COLUMN);
    table->columns[i].width = width > table->columns[i].width ? width : table->columns[i].width;
    i = (i + 1) % table->column_count;
  }
}

static void put_rows(xh_output *out, text_table *table) {
  xh_text cells = xh_buffer_text(&table->cells);
  int i = 0;
  for (const char *cell = cells.bytes; cell < cells.bytes + cells.size; cell += strlen(cell) + 1) {
    text_column column = table->columns[i];
    size_t padding = column.width - (size_t)xh_least(xh_text_width(cell), column.width);
    i = (i + 1) % table->column_count;
    xh_put_repeated(out, ' ', column.has_text ? 0 : padding);
    xh_put(out, cell);
    xh_put_repeated(out, ' ', column.has_text && i ? padding : 0);
    xh_put(out, i ? "  " : "\n");
  }
  xh_buffer_clear(&table->cells);
}

static int write_text(xh_output *out, sqlite3_stmt *statement) {
  text_table table = {.column_count = sqlite3_column_count(statement)};
  table.columns = calloc((size_t)table.column_count, sizeof *table.columns);
  xh_output *cells = xh_buffer_init(&table.cells);
  for (int i = 0; i < table.column_count; i++) {
    xh_put_plain(cells, heading_of(statement, i));
    xh_put_char(cells, '\0');
  }
  int code = table.columns ? SQLITE_ROW : SQLITE_NOMEM;
  for (bool is_first = true; code == SQLITE_ROW; is_first = false) {
    for (int row = 0; row < MEASURED_ROWS && (code = step(out, statement)) == SQLITE_ROW; row++)
      add_row(&table, statement, is_first);
    code = cells->flags & XH_OUTPUT_BROKEN ? SQLITE_NOMEM : code;
    if (code != SQLITE_ROW && code != SQLITE_DONE)
      break;
    if (is_first)
      measure_rows(&table);
    put_rows(out, &table);
  }
  xh_buffer_deinit(&table.cells);
  free(table.columns);
  return code;
}

int write_answer(xh_output *out, const xh_host *host, sqlite3_stmt *statement, uint32_t format) {
  int code = format == FORMAT_CSV    ? write_csv(out, statement)
             : format == FORMAT_JSON ? write_json(out, host, statement)
                                     : write_text(out, statement);
  return code == SQLITE_DONE ? SQLITE_OK : code;
}
