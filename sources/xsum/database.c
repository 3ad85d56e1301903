#include "database.h"

#include <inttypes.h>
#include <string.h>
#include <xhost/formats/summary.h>

// Offsets in an SQLite file's header.
enum { PAGE_SIZE_AT = 16, PAGE_COUNT_AT = 28 };
enum { USER_VERSION_AT = 60, APPLICATION_ID_AT = 68, HEADER_SIZE = 100 };

static const char magic[] = "SQLite format 3";

static uint32_t big_endian_at(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

int32_t database_probe(const xh_probe *probe) {
  if (probe->head_size < sizeof magic || memcmp(probe->head, magic, sizeof magic) != 0)
    return XH_PROBE_NO;
  bool is_summary = probe->head_size >= HEADER_SIZE &&
                    big_endian_at(probe->head + APPLICATION_ID_AT) == XH_SUMMARY_APPLICATION_ID;
  return is_summary ? XH_PROBE_SURE : XH_PROBE_MAYBE;
}

static int32_t check_header(const xh_feed *feed, uint64_t length) {
  const uint8_t *head = feed->probe->head;
  if (length < HEADER_SIZE)
    return xh_feed_fail(feed, length, "this SQLite database is cut inside its header");
  if (database_probe(feed->probe) != XH_PROBE_SURE)
    return xh_feed_fail(feed, XH_NO_PLACE, "this SQLite database is no xhost summary");
  uint32_t version = big_endian_at(head + USER_VERSION_AT);
  if (version == 0 || version > XH_SUMMARY_VERSION)
    return xh_feed_fail(
        feed, XH_NO_PLACE,
        "this summary has format version %u, and this xhost reads up to version %d%s", version,
        XH_SUMMARY_VERSION, version ? "; use a newer xhost" : "");
  uint64_t page_size = big_endian_at(head + PAGE_SIZE_AT) >> 16;
  uint64_t whole = (page_size == 1 ? 65536 : page_size) * big_endian_at(head + PAGE_COUNT_AT);
  if (length < whole)
    return xh_feed_fail(feed, length, "the summary is cut: it should have %" PRIu64 " bytes",
                        whole);
  if (length > XH_SUMMARY_MAX_BYTES)
    return xh_feed_fail(feed, XH_NO_PLACE, "a summary may have at most %d bytes",
                        XH_SUMMARY_MAX_BYTES);
  return XH_OK;
}

static bool check(database *from, int status) {
  return status == SQLITE_OK ||
         database_fault(from, from->file.handle ? sqlite3_errmsg(from->file.handle)
                                                : sqlite3_errstr(status));
}

// Only stored columns are read, so the file has no way to make SQLite compute for long.
static int refuse_functions(void *context, int action, const char *first, const char *second,
                            const char *schema, const char *inner) {
  (void)context, (void)first, (void)second, (void)schema;
  return action == SQLITE_FUNCTION || action == SQLITE_RECURSIVE || inner ? SQLITE_DENY : SQLITE_OK;
}

static bool read_page(void *context, uint64_t offset, void *bytes, size_t size) {
  const xh_feed *feed = ((database *)context)->feed;
  return feed->read_at(feed, offset, bytes, size) == (int64_t)size ||
         xh_feed_refuse(feed, offset, "it shrank while it was read");
}

static bool attach(database *from) {
  if (!check(from, xh_sqlite_open(&from->file)))
    return false;
  // Each page is read once, so a cache would only take memory.
  static const char settings[] = "PRAGMA cell_size_check = ON; PRAGMA cache_size = 20";
  sqlite3 *handle = from->file.handle;
  return check(from, sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL)) &&
         check(from, sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL)) &&
         check(from, sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL)) &&
         check(from, sqlite3_drop_modules(handle, NULL)) &&
         check(from, sqlite3_exec(handle, settings, NULL, NULL, NULL)) &&
         check(from, sqlite3_set_authorizer(handle, refuse_functions, NULL));
}

bool database_open(database *from, const xh_feed *feed) {
  from->feed = feed;
  int64_t length = feed->length(feed);
  if (length < 0 || check_header(feed, (uint64_t)length) != XH_OK)
    return false;
  from->version = big_endian_at(feed->probe->head + USER_VERSION_AT);
  from->most_rows = (uint64_t)length;
  from->bytes_left = 2 * (uint64_t)length; // UTF-16 text may grow
  from->file = (xh_sqlite_file){.context = from, .read = read_page, .size = (uint64_t)length};
  return attach(from);
}

void database_close(database *from) {
  sqlite3_finalize(from->query);
  xh_sqlite_close(&from->file);
}

bool database_fault(database *from, const char *fault) {
  if (from->row)
    (void)xh_feed_fail(from->feed, XH_NO_PLACE, "the summary is damaged: %s, row %" PRIu64 ": %s",
                       from->table, from->row, fault);
  else
    (void)xh_feed_fail(from->feed, XH_NO_PLACE, "the summary is damaged: %s", fault);
  from->has_failed = true;
  return false;
}

static void prepare(database *from, const char *format) {
  sqlite3_finalize(from->query);
  from->query = NULL;
  from->row = 0;
  char statement[64];
  sqlite3_snprintf(sizeof statement, statement, format, from->table);
  if (!from->has_failed)
    check(from, sqlite3_prepare_v2(from->file.handle, statement, -1, &from->query, NULL));
}

// Even a pragma would expand a view, and nested ones expand without bound.
void database_require(database *from, const char *table) {
  from->row = 0;
  if (!from->has_failed && sqlite3_table_column_metadata(from->file.handle, "main", table, NULL,
                                                         NULL, NULL, NULL, NULL, NULL) != SQLITE_OK)
    database_fault(from, "a table is missing, or is a view");
}

// The authorizer is not asked about the expressions of generated columns.
static void check_table(database *from, const char *table) {
  enum { HIDDEN_COLUMN = 6 };
  from->table = table;
  database_require(from, table);
  for (prepare(from, "PRAGMA table_xinfo(%s)"); database_next_row(from);)
    if (sqlite3_column_int(from->query, HIDDEN_COLUMN)) {
      from->row = 0;
      database_fault(from, "a column is computed, not stored");
    }
}

void database_select(database *from, const char *table) {
  check_table(from, table);
  prepare(from, "SELECT * FROM %s NOT INDEXED");
}

void database_select_from(database *from, const char *table, uint64_t first_id) {
  check_table(from, table);
  prepare(from, "SELECT * FROM %s NOT INDEXED WHERE id >= ?");
  if (!from->has_failed)
    check(from, sqlite3_bind_int64(from->query, 1, (sqlite3_int64)first_id));
}

bool database_next_row(database *from) {
  if (from->has_failed)
    return false;
  from->column = 0;
  // Damaged pages may link to one page many times over.
  if (++from->row > from->most_rows)
    return database_fault(from, "there are more rows than the file has bytes");
  int status = sqlite3_step(from->query);
  return status == SQLITE_ROW || (status != SQLITE_DONE && check(from, status));
}

static int column_type(const database *from) {
  return from->column < sqlite3_data_count(from->query)
             ? sqlite3_column_type(from->query, from->column)
             : 0;
}

bool column_is_null(const database *from) { return column_type(from) == SQLITE_NULL; }

// The column's number, or -1.
static int take_column(database *from, int type) {
  if (!from->has_failed && column_type(from) == type)
    return from->column++;
  char fault[64];
  sqlite3_snprintf(sizeof fault, fault, "column %d is missing or has the wrong type",
                   from->column + 1);
  database_fault(from, fault);
  return -1;
}

uint64_t take_number(database *from) {
  int column = take_column(from, SQLITE_INTEGER);
  return column < 0 ? 0 : (uint64_t)sqlite3_column_int64(from->query, column);
}

static bool take_null(database *from) { return column_is_null(from) && ++from->column; }

uint64_t take_optional_number(database *from) { return take_null(from) ? 0 : take_number(from); }

// Any number of rows can share one long value, as a column's default or through damaged pages.
static int take_bytes(database *from, int type) {
  int column = take_column(from, type);
  uint64_t size = column < 0 ? 0 : (uint64_t)sqlite3_column_bytes(from->query, column);
  if (size > from->bytes_left) {
    database_fault(from, "the values have more bytes than the file");
    return -1;
  }
  from->bytes_left -= size;
  return column;
}

const char *take_text(database *from) {
  int column = take_bytes(from, SQLITE_TEXT);
  const unsigned char *text = column < 0 ? NULL : sqlite3_column_text(from->query, column);
  return text || database_fault(from, "out of memory") ? (const char *)text : "";
}

const char *take_optional_text(database *from) { return take_null(from) ? NULL : take_text(from); }

const uint8_t *take_blob(database *from, size_t *size) {
  int column = take_bytes(from, SQLITE_BLOB);
  const uint8_t *bytes = column < 0 ? NULL : sqlite3_column_blob(from->query, column);
  *size = bytes ? (size_t)sqlite3_column_bytes(from->query, column) : 0;
  return bytes;
}

uint32_t take_flags(database *from, const uint32_t *columns, size_t count) {
  uint32_t flags = 0;
  for (size_t i = 0; i < count; i++)
    flags |= take_number(from) ? columns[i] : 0;
  return flags;
}

xh_wide take_wide(database *from) {
  if (column_type(from) != SQLITE_BLOB)
    return (xh_wide){take_number(from), 0};
  size_t size;
  const uint8_t *bytes = take_blob(from, &size);
  xh_wide number = {0, 0};
  if (size != 16)
    database_fault(from, "a sum of squares does not have 16 bytes");
  for (unsigned i = 0; size == 16 && i < size; i++)
    *(i < 8 ? &number.low : &number.high) |= (uint64_t)bytes[i] << i % 8 * 8;
  return number;
}
