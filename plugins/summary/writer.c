#include "writer.h"

void keep_status(writer *to, int status) {
  if (to->status == SQLITE_OK && status != SQLITE_DONE)
    to->status = status;
}

void begin_table(writer *to, const char *table, int columns) {
  sqlite3_finalize(to->insert);
  sqlite3_str *text = sqlite3_str_new(to->database);
  sqlite3_str_appendf(text, "INSERT INTO %s VALUES (?", table);
  while (--columns)
    sqlite3_str_appendall(text, ",?");
  sqlite3_str_appendall(text, ")");
  char *statement = sqlite3_str_finish(text);
  to->insert = NULL;
  keep_status(to, statement ? sqlite3_prepare_v2(to->database, statement, -1, &to->insert, NULL)
                            : SQLITE_NOMEM);
  sqlite3_free(statement);
}

void put_number(writer *to, uint64_t number) {
  keep_status(to, sqlite3_bind_int64(to->insert, ++to->column, (sqlite3_int64)number));
}

void put_text(writer *to, const char *text) {
  keep_status(to, sqlite3_bind_text(to->insert, ++to->column, text, -1, SQLITE_STATIC));
}

void put_number_if(writer *to, bool is_known, uint64_t number) {
  if (is_known)
    put_number(to, number);
  else
    put_text(to, NULL);
}

void put_wide(writer *to, xh_wide number) {
  if (!number.high && number.low <= INT64_MAX) {
    put_number(to, number.low);
    return;
  }
  uint8_t bytes[16];
  for (unsigned i = 0; i < sizeof bytes; i++)
    bytes[i] = (uint8_t)((i < 8 ? number.low : number.high) >> i % 8 * 8);
  keep_status(to,
              sqlite3_bind_blob(to->insert, ++to->column, bytes, sizeof bytes, SQLITE_TRANSIENT));
}

void put_figures(writer *to, const void *row, const size_t *offsets, size_t count) {
  for (size_t i = 0; i < count; i++)
    put_number(to, *(const uint64_t *)((const char *)row + offsets[i]));
}

void put_flags(writer *to, uint32_t flags, const uint32_t *columns, size_t count) {
  for (size_t i = 0; i < count; i++)
    put_number(to, (flags & columns[i]) != 0);
}

void end_row(writer *to) {
  if (to->status == SQLITE_OK)
    keep_status(to, sqlite3_step(to->insert));
  sqlite3_reset(to->insert);
  to->column = 0;
}

void execute(writer *to, const char *statements) {
  keep_status(to,
              statements ? sqlite3_exec(to->database, statements, NULL, NULL, NULL) : SQLITE_NOMEM);
}
