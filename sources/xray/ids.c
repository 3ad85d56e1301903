#include "xray/ids.h"

// One stray id can cost an array of this many indexes.
enum { SMALL_ID_LIMIT = 1 << 20 };

void xray_indexes_init(xray_indexes *shared) {
  *shared = (xray_indexes){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void xray_indexes_deinit(xray_indexes *shared) {
  xh_map_deinit(&shared->functions);
  xh_map_deinit(&shared->threads);
}

static uint32_t find_shared(xray_indexes *shared, const xh_map *map, uint64_t key) {
  pthread_mutex_lock(&shared->lock);
  uint32_t index = xh_map_find(map, key);
  pthread_mutex_unlock(&shared->lock);
  return index;
}

// A cache that cannot grow is only slower, so running out of memory is no error here.
static void share(xray_indexes *shared, xh_map *map, uint64_t key, uint32_t index) {
  pthread_mutex_lock(&shared->lock);
  (void)xh_map_put(map, key, index);
  pthread_mutex_unlock(&shared->lock);
}

static uint32_t remember(xray_ids *ids, uint32_t key, uint32_t index) {
  if (key < SMALL_ID_LIMIT && XH_EXTEND(ids->small, (size_t)key + 1))
    ids->small.items[key] = index;
  else
    (void)xh_map_put(&ids->others, key, index);
  return index;
}

uint32_t xray_thread_index(xray_indexes *shared, const xh_feed *feed, uint32_t process_id,
                           uint32_t thread_id) {
  uint64_t key = xh_pair_key(process_id, thread_id);
  uint32_t index = find_shared(shared, &shared->threads, key);
  if (index == XH_NONE) {
    feed->take_turn(feed);
    index = feed->thread(feed, process_id, thread_id);
    share(shared, &shared->threads, key, index);
  }
  return index;
}

uint32_t xray_ids_find(xray_ids *ids, int32_t id) {
  uint32_t key = (uint32_t)id;
  if (key < ids->small.count && ids->small.items[key])
    return ids->small.items[key];
  uint32_t index = xh_map_find(&ids->others, key);
  if (index != XH_NONE)
    return index;
  index = ids->shared ? find_shared(ids->shared, &ids->shared->functions, key) : XH_NONE;
  return index == XH_NONE ? 0 : remember(ids, key, index);
}

uint32_t xray_ids_look_up(xray_ids *ids, const xh_feed *feed, int32_t id, const char *name) {
  uint32_t index = xray_ids_find(ids, id);
  if (index)
    return index;
  if (ids->shared)
    feed->take_turn(feed);
  index = feed->xray_function(feed, id, name);
  if (ids->shared)
    share(ids->shared, &ids->shared->functions, (uint32_t)id, index);
  return remember(ids, (uint32_t)id, index);
}

void xray_ids_deinit(xray_ids *ids) {
  free(ids->small.items);
  xh_map_deinit(&ids->others);
  *ids = (xray_ids){0};
}
