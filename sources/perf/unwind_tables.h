/* The modules' unwinding tables: .eh_frame, and .debug_frame where that has no answer. libdw is
 * slow and serves one thread at a time, so its answers are kept for all workers. */
#ifndef PERF_UNWIND_TABLES_H
#define PERF_UNWIND_TABLES_H

#include "perf/unwind_rule.h"

#include <pthread.h>

typedef struct unwind_tables {
  pthread_mutex_t lock;
  XH_VECTOR(struct module_tables *) by_module;
  rule_store rules;
} unwind_tables;

static inline void unwind_tables_init(unwind_tables *tables) {
  *tables = (unwind_tables){.lock = PTHREAD_MUTEX_INITIALIZER};
}

/* For any worker, with its own feed. The rule lives as long as the tables. NULL when memory runs
 * out. */
const unwind_rule *unwind_tables_find(unwind_tables *tables, const xh_feed *feed,
                                      const architecture *machine, xh_address place);

void unwind_tables_deinit(unwind_tables *tables);

#endif
