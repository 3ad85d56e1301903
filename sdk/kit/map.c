#include <stdlib.h>
#include <xhost/kit/map.h>

static xh_map_slot *slot_for(const xh_map *map, uint64_t key) {
  size_t at = (size_t)xh_hash(key) & map->mask;
  while (map->slots[at].used && map->slots[at].key != key)
    at = (at + 1) & map->mask;
  return &map->slots[at];
}

static bool grow(xh_map *map) {
  size_t capacity = map->slots ? (map->mask + 1) * 2 : 16;
  xh_map grown = {calloc(capacity, sizeof(xh_map_slot)), map->count, capacity - 1};
  if (!grown.slots)
    return false;
  for (size_t at = 0; map->slots && at <= map->mask; at++)
    if (map->slots[at].used)
      *slot_for(&grown, map->slots[at].key) = map->slots[at];
  free(map->slots);
  *map = grown;
  return true;
}

bool xh_map_put(xh_map *map, uint64_t key, uint32_t index) {
  // At most half full: a second probe is usually a mispredicted branch.
  if ((!map->slots || map->count > map->mask / 2) && !grow(map))
    return false;
  xh_map_slot *slot = slot_for(map, key);
  map->count += !slot->used;
  *slot = (xh_map_slot){key, index, 1};
  return true;
}

void xh_map_deinit(xh_map *map) {
  free(map->slots);
  *map = (xh_map){0};
}
