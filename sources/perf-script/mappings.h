/* Which file lies where, as the lines of --show-mmap-events say. A sample need not name its
 * process, and a child has its parent's files, so the newest mapping of any process stands in. */
#ifndef PERF_SCRIPT_MAPPINGS_H
#define PERF_SCRIPT_MAPPINGS_H

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

typedef struct mapping {
  uint64_t start;
  uint64_t end;
  uint64_t offset;
  uint32_t file; /* XH_NONE for memory that no file backs */
} mapping;

/* Zero it. */
typedef struct mapping_table {
  xh_map by_process;       /* to an index in `trees` */
  XH_VECTOR(void *) trees; /* for tsearch, each of mappings that do not overlap */
  void *newest;            /* likewise, of all processes */
  size_t count;            /* of those that were added */
  const mapping *last_found;
  int32_t last_process;
} mapping_table;

/* Hides what it overlaps. False when memory runs out. */
bool mappings_add(mapping_table *table, int32_t process_id, mapping added);
/* NULL if none holds the address. Valid until the next is added. */
const mapping *mappings_find(mapping_table *table, int32_t process_id, uint64_t address);
void mappings_deinit(mapping_table *table);

/* For a sample that names no process. */
#define ANY_PROCESS INT32_MIN

#endif
