/* Inserts rows column by column. The first error stays, and all that follows it does nothing. */
#ifndef SUMMARY_WRITER_H
#define SUMMARY_WRITER_H

#include <sqlite3.h>
#include <xhost/xhost.h>

typedef struct writer {
  sqlite3 *database;
  const xh_host *host;
  sqlite3_stmt *insert;
  int column;
  int status; /* an SQLite result code */
} writer;

void keep_status(writer *to, int status);
void execute(writer *to, const char *statements);

void begin_table(writer *to, const char *table, int columns);
void put_number(writer *to, uint64_t number);
/* The text, or NULL, must stay until the row ends. */
void put_text(writer *to, const char *text);
void put_number_if(writer *to, bool is_known, uint64_t number);
void put_wide(writer *to, xh_wide number);
void put_figures(writer *to, const void *row, const size_t *offsets, size_t count);
void put_flags(writer *to, uint32_t flags, const uint32_t *columns, size_t count);
void end_row(writer *to);

#endif
