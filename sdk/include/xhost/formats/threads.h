/* The threads of an input, whose names may stand anywhere in it. They have numbers of their own, so
 * the host hears only of those that get events, and of their names at that moment. A zeroed table
 * with its `feed` set is empty. A function that fails has reported why. */
#ifndef XHOST_FORMATS_THREADS_H
#define XHOST_FORMATS_THREADS_H

#include <xhost/kit/feed.h>
#include <xhost/kit/strings.h>

XH_BEGIN_KIT

/* In the ids that are given a name: it is that of the whole process, or of the thread with this id
 * in any process that has no other name for it. */
#define XH_ANY_ID INT64_MIN

#define XH_RECENT_THREADS 64u

typedef struct xh_thread_ids {
  int64_t process;
  int64_t thread;
} xh_thread_ids;

typedef struct xh_known_thread {
  xh_thread_ids ids; /* a reader may correct them until it asks for the host's index */
  const char *name;
  uint32_t index;     /* the host's, or XH_NONE */
  bool is_first_lane; /* a reader sets it if all calls of the thread belong on lanes */
} xh_known_thread;

typedef struct xh_thread_table {
  const xh_feed *feed;
  XH_VECTOR(xh_known_thread) threads; /* by number */
  /* The rest is private. */
  xh_strings keys;
  xh_strings names;
  struct {
    xh_thread_ids ids;
    uint32_t number; /* from 1 */
  } recent[XH_RECENT_THREADS];
} xh_thread_table;

uint32_t xh_look_up_thread(xh_thread_table *table, xh_thread_ids ids);

/* The number of the thread, old or new, or XH_NONE. */
static inline uint32_t xh_thread_number(xh_thread_table *table, xh_thread_ids ids) {
  size_t slot = (size_t)ids.thread % XH_RECENT_THREADS;
  xh_thread_ids *known = &table->recent[slot].ids;
  if (!table->recent[slot].number || known->thread != ids.thread || known->process != ids.process) {
    table->recent[slot].number = xh_look_up_thread(table, ids) + 1;
    *known = ids;
  }
  return table->recent[slot].number - 1;
}

bool xh_thread_is_known(const xh_thread_table *table, xh_thread_ids ids);
bool xh_name_thread(xh_thread_table *table, xh_thread_ids ids, xh_text name);
/* NULL if it has none. */
const char *xh_name_of_thread(const xh_thread_table *table, xh_thread_ids ids);

/* Tells the host of a thread and its names. */
void xh_publish_thread(xh_thread_table *table, uint32_t number);

/* The host's index for the thread. */
static inline uint32_t xh_thread_index(xh_thread_table *table, uint32_t number) {
  if (table->threads.items[number].index == XH_NONE)
    xh_publish_thread(table, number);
  return table->threads.items[number].index;
}

/* Tells the host of names that came after their threads' events. */
void xh_publish_late_names(xh_thread_table *table);
void xh_thread_table_deinit(xh_thread_table *table);

XH_END_KIT
#endif
