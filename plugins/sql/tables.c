// The store as virtual tables: their layouts, and the cursors that step through them.
#include "sql.h"

static const struct layout layouts[] = {
    {"calls",
     "CREATE TABLE x(id INTEGER, parent INTEGER, thread INTEGER, function TEXT, depth INTEGER, "
     "start INTEGER, duration INTEGER, self INTEGER, process INTEGER HIDDEN, "
     "partial INTEGER HIDDEN, unwound INTEGER HIDDEN)",
     TABLE_CALLS,
     {FIELD_ID, FIELD_PARENT, FIELD_THREAD, FIELD_FUNCTION, FIELD_DEPTH, FIELD_START,
      FIELD_DURATION, FIELD_SELF, FIELD_PROCESS, FIELD_PARTIAL, FIELD_UNWOUND}},
    {"samples",
     "CREATE TABLE x(id INTEGER, thread INTEGER, function TEXT, time INTEGER, weight INTEGER, "
     "count INTEGER, cpu INTEGER, stack TEXT, process INTEGER HIDDEN)",
     TABLE_SAMPLES,
     {FIELD_ID, FIELD_THREAD, FIELD_FUNCTION, FIELD_START, FIELD_SELF, FIELD_COUNT, FIELD_CPU,
      FIELD_STACK, FIELD_PROCESS}},
    {"arguments",
     "CREATE TABLE x(call INTEGER, position INTEGER, name TEXT, value)",
     TABLE_ARGUMENTS,
     {FIELD_ID, FIELD_POSITION, FIELD_NAME, FIELD_VALUE}},
};

static int connect_table(sqlite3 *connection, void *database, int count, const char *const *words,
                         sqlite3_vtab **base, char **error) {
  (void)count;
  (void)error;
  const struct layout *layout = layouts;
  while (strcmp(layout->name, words[0]) != 0)
    layout++;
  int code = sqlite3_declare_vtab(connection, layout->declaration);
  if (code != SQLITE_OK)
    return code;
  struct table *table = malloc(sizeof *table);
  if (!table)
    return SQLITE_NOMEM;
  *table = (struct table){.database = database, .layout = layout};
  *base = &table->base;
  return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *base) {
  free(base);
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened) {
  (void)base;
  struct cursor *cursor = calloc(1, sizeof *cursor);
  *opened = (sqlite3_vtab_cursor *)cursor;
  return cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  xh_store_scan_deinit(&((struct cursor *)base)->scan);
  free(base);
  return SQLITE_OK;
}

static bool has_function(const struct cursor *cursor, uint64_t path) {
  uint32_t function = xh_store_contents_of(cursor->database->store)->paths[path].function;
  for (size_t i = 0; i < cursor->functions->count; i++)
    if (cursor->functions->items[i] == function)
      return true;
  return false;
}

static bool may_match(const struct cursor *cursor, size_t row) {
  const xh_store_column *columns = cursor->scan.columns;
  return xh_store_cell(columns[XH_COLUMN_DURATION], row) >= cursor->least_duration &&
         (!cursor->functions || has_function(cursor, xh_store_cell(columns[XH_COLUMN_PATH], row)));
}

static bool next_block(struct cursor *cursor) {
  xh_store_scan *scan = &cursor->scan;
  while (xh_store_scan_next(scan)) {
    cursor->place = scan->first;
    if (!cursor->has_thread ||
        thread_of_lane(cursor->database, scan->first.lane)->thread_id == cursor->thread_id)
      return true;
  }
  return false;
}

// Loads the first row from the cursor's place on that may match.
static bool load_row(struct cursor *cursor) {
  if (!cursor->is_scanning) {
    cursor->is_done = cursor->place.index >= cursor->end_index;
    return cursor->is_done || xh_store_get(cursor->database->store, cursor->place, &cursor->row);
  }
  const xh_store_scan *scan = &cursor->scan;
  do {
    size_t row = (size_t)(cursor->place.index - scan->first.index);
    while (row < scan->count && !may_match(cursor, row))
      row++;
    if (row < scan->count) {
      cursor->place.index = scan->first.index + row;
      for (size_t column = 0; column < XH_COLUMNS; column++)
        cursor->row.cells[column] = xh_store_cell(scan->columns[column], row);
      return true;
    }
  } while (next_block(cursor));
  cursor->is_done = true;
  return !scan->has_failed;
}

// In `arguments`, a call has as many rows as values.
static int settle(struct cursor *cursor) {
  for (cursor->position = 0;; cursor->place.index++) {
    if (!load_row(cursor))
      return SQLITE_IOERR;
    if (cursor->is_done || cursor->layout->kind != TABLE_ARGUMENTS)
      return SQLITE_OK;
    xh_array values;
    if (!xh_store_values(cursor->database->store, cursor->row.cells[XH_COLUMN_VALUES], &values))
      return SQLITE_IOERR;
    if ((cursor->value_count = values.count))
      return SQLITE_OK;
  }
}

static int begin_rows(sqlite3_vtab_cursor *base, int number, const char *steps, int count,
                      sqlite3_value **values) {
  (void)number;
  (void)count;
  struct cursor *cursor = (struct cursor *)base;
  const struct table *table = (const struct table *)base->pVtab;
  xh_store_scan_deinit(&cursor->scan);
  *cursor = (struct cursor){
      .base = *base, .database = table->database, .layout = table->layout, .is_scanning = true};
  xh_store *store = table->database->store;
  xh_store_scan_init(&cursor->scan, store);
  table_kind filled = xh_store_contents_of(store)->has_samples ? TABLE_SAMPLES : TABLE_CALLS;
  cursor->is_done = table->layout->kind != filled && table->layout->kind != TABLE_ARGUMENTS;
  int code = cursor->is_done ? SQLITE_OK : apply_plan(cursor, steps, values);
  return code != SQLITE_OK || cursor->is_done ? code : settle(cursor);
}

static int next_row(sqlite3_vtab_cursor *base) {
  struct cursor *cursor = (struct cursor *)base;
  if (++cursor->position < cursor->value_count)
    return SQLITE_OK;
  cursor->place.index++;
  return settle(cursor);
}

static int is_done(sqlite3_vtab_cursor *base) { return ((struct cursor *)base)->is_done; }

// SQLite tells rows apart by this where it joins the scans of an OR.
static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id) {
  enum { POSITION_BITS = 24 };
  const struct cursor *cursor = (const struct cursor *)base;
  uint64_t call = xh_store_id(cursor->database->store, cursor->place);
  bool is_argument = cursor->layout->kind == TABLE_ARGUMENTS;
  *id = (sqlite3_int64)(is_argument ? call << POSITION_BITS | cursor->position : call);
  return SQLITE_OK;
}

int create_tables(struct database *database) {
  static const sqlite3_module module = {.xConnect = connect_table,
                                        .xBestIndex = plan_scan,
                                        .xDisconnect = disconnect_table,
                                        .xOpen = open_cursor,
                                        .xClose = close_cursor,
                                        .xFilter = begin_rows,
                                        .xNext = next_row,
                                        .xEof = is_done,
                                        .xColumn = give_column,
                                        .xRowid = give_row_id};
  int code = sqlite3_exec(database->connection,
                          "CREATE TABLE threads(thread INTEGER, process INTEGER, name TEXT, "
                          "process_name TEXT)",
                          NULL, NULL, NULL);
  for (size_t i = 0; code == SQLITE_OK && i < sizeof layouts / sizeof *layouts; i++)
    code = sqlite3_create_module(database->connection, layouts[i].name, &module, database);
  return code;
}

int fill_threads(struct database *database) {
  sqlite3_stmt *insert;
  int code = sqlite3_prepare_v2(database->connection, "INSERT INTO threads VALUES (?, ?, ?, ?)", -1,
                                &insert, NULL);
  uint32_t lanes = xh_store_contents_of(database->store)->lane_count;
  for (uint32_t lane = 0; code == SQLITE_OK && lane < lanes; lane++) {
    const xh_thread *thread = thread_of_lane(database, lane);
    sqlite3_bind_int64(insert, 1, thread->thread_id);
    sqlite3_bind_int64(insert, 2, thread->process_id);
    sqlite3_bind_text(insert, 3, thread->name, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 4, thread->process_name, -1, SQLITE_STATIC);
    sqlite3_step(insert);
    code = sqlite3_reset(insert);
  }
  sqlite3_finalize(insert);
  return code;
}
