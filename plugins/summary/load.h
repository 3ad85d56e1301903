#ifndef SUMMARY_LOAD_H
#define SUMMARY_LOAD_H

#include "database.h"

/* Hands all tables but `trace` to the feed. False after a fault has been reported. */
bool load_results(database *from);

#endif
