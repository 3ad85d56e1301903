/* The table of files, which is filled in input order and opened by whichever worker first needs a
 * file. */
#ifndef PERF_SHARED_FILES_H
#define PERF_SHARED_FILES_H

#include "perf/files.h"

#include <pthread.h>

typedef struct shared_files {
  const xh_feed *ordered_feed;
  pthread_mutex_t lock;
  file_table table;
} shared_files;

static inline void shared_files_init(shared_files *files, const xh_feed *feed) {
  *files = (shared_files){feed, PTHREAD_MUTEX_INITIALIZER, {.feed = feed}};
}

/* Until it is unlocked, the table uses the caller's feed. */
static inline file_table *shared_files_lock(shared_files *files, const xh_feed *feed) {
  pthread_mutex_lock(&files->lock);
  files->table.feed = feed;
  return &files->table;
}

static inline void shared_files_unlock(shared_files *files) {
  files->table.feed = files->ordered_feed;
  pthread_mutex_unlock(&files->lock);
}

#endif
