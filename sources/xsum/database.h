/* Reads rows from a summary that nobody vouches for. The file itself is never opened by SQLite, so
 * it cannot be changed, and may come through a pipe. */
#ifndef XSUM_DATABASE_H
#define XSUM_DATABASE_H

#include <sqlite3.h>
#include <xhost/formats/sqlite_file.h>
#include <xhost/kit/feed.h>

/* The first fault is reported. From then on there are no rows, and columns are 0 or "". */
typedef struct database {
  const xh_feed *feed;
  xh_sqlite_file file;
  uint32_t version;
  sqlite3_stmt *query;
  const char *table;
  uint64_t row; /* from 1 */
  uint64_t most_rows;
  uint64_t bytes_left; /* for texts and blobs */
  int column;          /* the next to take */
  bool has_failed;
} database;

int32_t database_probe(const xh_probe *probe);
/* Refuses what is foreign, newer or cut. */
bool database_open(database *from, const xh_feed *feed);
void database_close(database *from);

void database_require(database *from, const char *table);
void database_select(database *from, const char *table);
/* The rows whose `id` is at least this. */
void database_select_from(database *from, const char *table, uint64_t first_id);
bool database_next_row(database *from);
/* Reports what is wrong with the current row. Always false. */
bool database_fault(database *from, const char *fault);

/* Each `take` moves on to the next column. */
bool column_is_null(const database *from);
uint64_t take_number(database *from);
/* 0 for NULL. */
uint64_t take_optional_number(database *from);
const char *take_text(database *from);
const char *take_optional_text(database *from);
const uint8_t *take_blob(database *from, size_t *size);
/* A column for each of the flags. */
uint32_t take_flags(database *from, const uint32_t *columns, size_t count);
xh_wide take_wide(database *from);

#endif
