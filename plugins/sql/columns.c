// The value of each column at a cursor.
#include "sql.h"

#include <math.h>

void give_unsigned(sqlite3_context *context, uint64_t number) {
  if (number > INT64_MAX)
    sqlite3_result_double(context, (double)number);
  else
    sqlite3_result_int64(context, (sqlite3_int64)number);
}

static void give_value(sqlite3_context *context, const xh_value *value) {
  xh_label room;
  if (value->type == XH_VALUE_SIGNED)
    sqlite3_result_int64(context, (sqlite3_int64)value->whole);
  else if (value->type == XH_VALUE_REAL && !isnan(value->real))
    sqlite3_result_double(context, value->real);
  else if (value->type <= XH_VALUE_FLAG && value->whole <= INT64_MAX)
    give_unsigned(context, value->whole);
  else // as text, a hash or an address keeps all its bits
    sqlite3_result_text(context, xh_value_text(value, &room), -1, SQLITE_TRANSIENT);
}

static int give_argument(const struct cursor *cursor, sqlite3_context *context, enum field field) {
  xh_array values;
  if (!xh_store_values(cursor->database->store, cursor->row.cells[XH_COLUMN_VALUES], &values))
    return SQLITE_IOERR;
  const xh_value *value = XH_AT(xh_value, values, cursor->position);
  xh_label room;
  if (field == FIELD_NAME)
    sqlite3_result_text(context, xh_value_name(value, cursor->position, &room), -1,
                        SQLITE_TRANSIENT);
  else
    give_value(context, value);
  return SQLITE_OK;
}

// The names from the root on, with semicolons between them.
static int give_stack(const struct cursor *cursor, sqlite3_context *context) {
  const xh_host *host = cursor->database->host;
  const xh_store_path *paths = xh_store_contents_of(cursor->database->store)->paths;
  uint32_t leaf = (uint32_t)cursor->row.cells[XH_COLUMN_PATH];
  size_t size = 0;
  for (uint32_t path = leaf; path != XH_NONE; path = paths[path].parent)
    size += strlen(xh_name_of(host, paths[path].function)) + 1;
  char *text = sqlite3_malloc64(size);
  if (!text)
    return SQLITE_NOMEM;
  char *at = text + size;
  for (uint32_t path = leaf; path != XH_NONE; path = paths[path].parent) {
    const char *name = xh_name_of(host, paths[path].function);
    at -= strlen(name) + 1;
    *stpcpy(at, name) = path == leaf ? '\0' : ';';
  }
  sqlite3_result_text(context, text, -1, sqlite3_free);
  return SQLITE_OK;
}

int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const struct cursor *cursor = (const struct cursor *)base;
  const struct database *database = cursor->database;
  const uint64_t *cells = cursor->row.cells;
  xh_store_place place = cursor->place;
  enum field field = cursor->layout->fields[column];
  switch (field) {
  case FIELD_ID:
    give_unsigned(context, xh_store_id(database->store, place));
    break;
  case FIELD_PARENT:
    if (place.depth)
      give_unsigned(context,
                    xh_store_id(database->store, (xh_store_place){cells[XH_COLUMN_PARENT],
                                                                  place.lane, place.depth - 1}));
    break;
  case FIELD_THREAD:
    sqlite3_result_int64(context, thread_of_lane(database, place.lane)->thread_id);
    break;
  case FIELD_PROCESS:
    sqlite3_result_int64(context, thread_of_lane(database, place.lane)->process_id);
    break;
  case FIELD_FUNCTION: {
    const xh_store_path *path =
        &xh_store_contents_of(database->store)->paths[cells[XH_COLUMN_PATH]];
    sqlite3_result_text(context, xh_name_of(database->host, path->function), -1, SQLITE_STATIC);
    break;
  }
  case FIELD_DEPTH:
    give_unsigned(context, place.depth);
    break;
  case FIELD_START:
    give_unsigned(context, cells[XH_COLUMN_START]);
    break;
  case FIELD_DURATION:
    give_unsigned(context, cells[XH_COLUMN_DURATION]);
    break;
  case FIELD_SELF:
    give_unsigned(context, cells[XH_COLUMN_SELF]);
    break;
  case FIELD_PARTIAL:
    give_unsigned(context, (cells[XH_COLUMN_FLAGS] & XH_CALL_PARTIAL) != 0);
    break;
  case FIELD_UNWOUND:
    give_unsigned(context, (cells[XH_COLUMN_FLAGS] & XH_CALL_UNWOUND) != 0);
    break;
  case FIELD_COUNT:
    give_unsigned(context, cells[XH_COLUMN_COUNT]);
    break;
  case FIELD_CPU:
    if (cells[XH_COLUMN_CPU])
      give_unsigned(context, cells[XH_COLUMN_CPU] - 1);
    break;
  case FIELD_POSITION:
    give_unsigned(context, cursor->position);
    break;
  case FIELD_STACK:
    return give_stack(cursor, context);
  case FIELD_NAME:
  case FIELD_VALUE:
    return give_argument(cursor, context, field);
  }
  return SQLITE_OK;
}
