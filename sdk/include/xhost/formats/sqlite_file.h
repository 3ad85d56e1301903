/* An SQLite database whose bytes its owner reads and writes, page by page. It can thus lie in an
 * input or in a file without a name, and is never in memory whole. Link with -lsqlite3. */
#ifndef XHOST_FORMATS_SQLITE_FILE_H
#define XHOST_FORMATS_SQLITE_FILE_H

#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

/* Set the first four fields, and zero the rest. It must not be moved while it is open. */
typedef struct xh_sqlite_file {
  void *context;
  /* Each is false if it cannot move all the bytes. Reads lie within `size`. */
  bool (*read)(void *context, uint64_t offset, void *bytes, size_t size);
  bool (*write)(void *context, uint64_t offset, const void *bytes, size_t size); /* or NULL */
  uint64_t size; /* it grows with the writes */

  struct sqlite3 *handle;
  struct xh_sqlite_system *system; /* private */
} xh_sqlite_file;

/* Returns an SQLite result code; close it in any case. It has no journal and no temporary files. */
int xh_sqlite_open(xh_sqlite_file *file);
void xh_sqlite_close(xh_sqlite_file *file);

XH_END_KIT
#endif
