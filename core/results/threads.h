/* The traced threads, and the names of threads and processes. Any thread may call. */
#ifndef RESULTS_THREADS_H
#define RESULTS_THREADS_H

#include "base/arena.h"
#include "base/failure.h"

#include <pthread.h>
#include <xhost/kit/strings.h>
#include <xhost/trace.h>

/* Within an input the last name stays. Of several inputs' names, the first in byte order does, so
 * that the order of the inputs does not matter. */
typedef struct given_name {
  const char *of_other_inputs;
  const char *latest;
  uint32_t latest_input;
} given_name;

typedef struct thread_table {
  pthread_mutex_t lock;
  xh_strings ids;
  XH_VECTOR(xh_thread *) threads;
  xh_map process_numbers;
  XH_VECTOR(given_name) thread_names;
  XH_VECTOR(given_name) process_names;
  xh_strings names;
  arena storage;
} thread_table;

void threads_init(thread_table *table);
void threads_deinit(thread_table *table);

/* 0 after a failure. */
uint32_t threads_index(thread_table *table, int64_t process_id, int64_t thread_id, failure *error);
/* NULL if there is no such thread. */
const xh_thread *threads_get(thread_table *table, uint32_t thread);
bool threads_name(thread_table *table, uint32_t thread, const char *name, uint32_t input,
                  failure *error);
bool threads_name_process(thread_table *table, int64_t process_id, const char *name, uint32_t input,
                          failure *error);
/* The names that the thread and its process have so far, or NULL. Those that `input`, the one
 * being read, gave come first: two runs may have used one id for different programs. */
xh_thread threads_so_far(thread_table *table, uint32_t index, uint32_t input);
/* Whether only their process tells some threads apart. True when memory runs out. */
bool threads_share_ids(const thread_table *table);
/* Gives each thread its own and its process's name. */
void threads_finish(thread_table *table);

#endif
