/* What the values of a sample are to the host. */
#ifndef PPROF_MEASURES_H
#define PPROF_MEASURES_H

#include "tables.h"

typedef struct column {
  const char *name;
  uint64_t scale;  /* to the metric's unit */
  uint32_t metric; /* XH_NONE for the number of samples */
  bool is_wanted;
} column;

/* Zero it. */
typedef struct measure_list {
  XH_VECTOR(column) columns;
  uint32_t count_column; /* XH_NONE if there is none */
  uint32_t default_column;
} measure_list;

/* In `open`. False after reporting why. */
bool measures_declare(measure_list *measures, const profile_tables *tables, const xh_feed *feed);
/* In `read`. */
void measures_choose(measure_list *measures, const xh_feed *feed);

#endif
