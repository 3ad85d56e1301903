#include "xray/ids.h"

// One stray id can cost an array of this many indexes.
enum { SMALL_ID_LIMIT = 1 << 20 };

// A cache that cannot grow is only slower, so running out of memory is no error here.
uint32_t xray_ids_look_up(xray_ids *ids, const xh_feed *feed, int32_t id, const char *name) {
  uint32_t key = (uint32_t)id;
  if (key < SMALL_ID_LIMIT && XH_EXTEND(ids->small, (size_t)key + 1)) {
    if (!ids->small.items[key])
      ids->small.items[key] = feed->xray_function(feed, id, name);
    return ids->small.items[key];
  }
  uint32_t index = xh_map_find(&ids->others, key);
  if (index == XH_NONE) {
    index = feed->xray_function(feed, id, name);
    (void)xh_map_put(&ids->others, key, index);
  }
  return index;
}

void xray_ids_deinit(xray_ids *ids) {
  free(ids->small.items);
  xh_map_deinit(&ids->others);
  *ids = (xray_ids){0};
}
