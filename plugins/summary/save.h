#ifndef SUMMARY_SAVE_H
#define SUMMARY_SAVE_H

#include "writer.h"

/* Fills an empty database with the shared results. Returns an SQLite result code. */
int save_results(sqlite3 *database, const xh_host *host, bool has_ranges);

/* The options and warnings of this run, and of those that made its inputs. */
void save_origins(writer *to);

#endif
