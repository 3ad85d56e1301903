/* Remembers the host's index for each XRay function id. A zeroed cache is empty. */
#ifndef XRAY_IDS_H
#define XRAY_IDS_H

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>
#include <xhost/source.h>

typedef struct xray_ids {
  XH_VECTOR(uint32_t) small; /* by id; 0 until asked for */
  xh_map others;             /* the ids of shared libraries, and stray ones */
} xray_ids;

/* As xray_function_index, and gives a new function `name`, which may be NULL. */
uint32_t xray_ids_look_up(xray_ids *ids, const xh_feed *feed, int32_t id, const char *name);

/* 0 if the input has failed. */
static inline uint32_t xray_function_index(xray_ids *ids, const xh_feed *feed, int32_t id) {
  uint32_t key = (uint32_t)id;
  if (__builtin_expect(key < ids->small.count, 1) &&
      __builtin_expect(ids->small.items[key] != 0, 1))
    return ids->small.items[key];
  return xray_ids_look_up(ids, feed, id, NULL);
}

void xray_ids_deinit(xray_ids *ids);

#endif
