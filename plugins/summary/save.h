#ifndef SUMMARY_SAVE_H
#define SUMMARY_SAVE_H

#include <sqlite3.h>
#include <xhost/abi.h>

/* Fills an empty database with the shared results. Returns an SQLite result code. */
int save_results(sqlite3 *database, const xh_host *host);

#endif
