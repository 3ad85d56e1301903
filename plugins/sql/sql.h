// The parts of the sql plugin. Those that return int return an SQLite code.
#ifndef SQL_H
#define SQL_H

#include <sqlite3.h>
#include <xhost/kit/strings.h>
#include <xhost/views/store.h>
#include <xhost/xhost.h>

typedef enum table_kind { TABLE_CALLS, TABLE_SAMPLES, TABLE_ARGUMENTS, TABLE_KINDS } table_kind;

typedef XH_VECTOR(uint32_t) function_list;

struct database {
  const xh_host *host;
  xh_store *store;
  sqlite3 *connection;
  bool reads[TABLE_KINDS]; // the statement does
  // Made for the first condition on a function.
  xh_strings names;
  XH_VECTOR(function_list) functions; // by name
};

// What a column of a table over the store holds.
enum field {
  FIELD_ID,
  FIELD_PARENT,
  FIELD_THREAD,
  FIELD_FUNCTION,
  FIELD_DEPTH,
  FIELD_START,
  FIELD_DURATION,
  FIELD_SELF,
  FIELD_PROCESS,
  FIELD_PARTIAL,
  FIELD_UNWOUND,
  FIELD_COUNT,
  FIELD_CPU,
  FIELD_STACK,
  FIELD_POSITION,
  FIELD_NAME,
  FIELD_VALUE,
};

struct layout {
  const char *name;
  const char *declaration;
  table_kind kind;
  enum field fields[12];
};

struct table {
  sqlite3_vtab base;
  struct database *database;
  const struct layout *layout;
};

// Goes through the rows from `place` on. With `is_scanning` they lie in the scan's block; otherwise
// they are fetched one by one.
struct cursor {
  sqlite3_vtab_cursor base;
  struct database *database;
  const struct layout *layout;
  xh_store_scan scan;
  bool is_scanning;
  bool is_done;
  xh_store_place place;
  xh_store_row row;
  uint64_t end_index; // of the fetched rows
  // Rows that fail these are passed over before SQLite sees them.
  uint64_t least_duration;
  const function_list *functions; // or NULL
  bool has_thread;
  int64_t thread_id;
  uint32_t position; // among the row's values
  uint32_t value_count;
};

static inline const xh_thread *thread_of_lane(const struct database *database, uint32_t lane) {
  return xh_thread_of(database->host, xh_store_contents_of(database->store)->lanes[lane].thread);
}

// The virtual tables, and `threads` without its rows.
int create_tables(struct database *database);
int fill_threads(struct database *database);
void forget_functions(struct database *database);

// Tells SQLite which conditions narrow a scan, and applies them to a new cursor.
int plan_scan(sqlite3_vtab *base, sqlite3_index_info *plan);
int apply_plan(struct cursor *cursor, const char *steps, sqlite3_value **values);

// SQLite's integers are signed, so one that is too large becomes a real.
void give_unsigned(sqlite3_context *context, uint64_t number);
int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column);

int create_functions(struct database *database);

enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };
// Runs the statement to its end, and writes its rows.
int write_answer(xh_output *out, const xh_host *host, sqlite3_stmt *statement, uint32_t format);

#endif
