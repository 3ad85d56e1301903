/* Remembers the host's index for each XRay function id. A zeroed cache is empty. */
#ifndef XRAY_IDS_H
#define XRAY_IDS_H

#include <pthread.h>
#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>
#include <xhost/source.h>

/* What the host has told any worker. One that meets something new takes its turn before it asks, so
 * that indexes are handed out in input order however many workers there are. */
typedef struct xray_indexes {
  pthread_mutex_t lock;
  xh_map functions;
  xh_map threads;
} xray_indexes;

typedef struct xray_ids {
  xray_indexes *shared;      /* NULL if one thread decodes all */
  XH_VECTOR(uint32_t) small; /* by id; 0 until asked for */
  xh_map others;             /* the ids of shared libraries, and stray ones */
} xray_ids;

void xray_indexes_init(xray_indexes *shared);
uint32_t xray_thread_index(xray_indexes *shared, const xh_feed *feed, uint32_t process_id,
                           uint32_t thread_id);
void xray_indexes_deinit(xray_indexes *shared);

/* As xray_known_function. */
uint32_t xray_ids_find(xray_ids *ids, int32_t id);
/* As xray_function_index, and gives a new function `name`, which may be NULL. */
uint32_t xray_ids_look_up(xray_ids *ids, const xh_feed *feed, int32_t id, const char *name);

/* 0 unless the host has been asked before. */
static inline uint32_t xray_known_function(xray_ids *ids, int32_t id) {
  uint32_t key = (uint32_t)id;
  if (__builtin_expect(key < ids->small.count, 1) &&
      __builtin_expect(ids->small.items[key] != 0, 1))
    return ids->small.items[key];
  return xray_ids_find(ids, id);
}

/* 0 if the input has failed. */
static inline uint32_t xray_function_index(xray_ids *ids, const xh_feed *feed, int32_t id) {
  uint32_t index = xray_known_function(ids, id);
  return index ? index : xray_ids_look_up(ids, feed, id, NULL);
}

void xray_ids_deinit(xray_ids *ids);

#endif
