/* Where a database is built before it goes to the output: its start in memory, and the rest in a
 * temporary file. */
#ifndef SUMMARY_STORE_H
#define SUMMARY_STORE_H

#include <xhost/formats/sqlite_file.h>
#include <xhost/kit/vector.h>
#include <xhost/output.h>

struct store {
  xh_sqlite_file file;
  XH_VECTOR(char) start;
  int descriptor; /* -1 until it is needed */
  int cause;      /* the errno of a failure of the temporary file, or 0 */
  bool is_full;   /* it has reached the limit for summaries */
};

/* Then open `file`. */
void store_init(struct store *store);
/* False if the temporary file fails. */
bool store_copy(struct store *store, xh_output *out);
void store_deinit(struct store *store);

#endif
