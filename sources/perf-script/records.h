/* The lines that are no samples: mappings, new threads, and losses. */
#ifndef PERF_SCRIPT_RECORDS_H
#define PERF_SCRIPT_RECORDS_H

#include "places.h"

/* `text` follows "PERF_RECORD_" in line `number`. `processes` gets the process of each thread that
 * it names. False after reporting why. */
bool take_record(xh_text text, uint64_t number, place_table *places, xh_map *processes);

#endif
