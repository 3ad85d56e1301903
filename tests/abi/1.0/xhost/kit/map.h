/* A flat table from 64-bit keys to indexes, fast enough to use once per event. A zeroed map is
 * empty. Keep the values themselves in a vector. */
#ifndef XHOST_KIT_MAP_H
#define XHOST_KIT_MAP_H

#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

typedef struct xh_map_slot {
  uint64_t key;
  uint32_t index;
  uint32_t used;
} xh_map_slot;

typedef struct xh_map {
  xh_map_slot *slots;
  size_t count;
  size_t mask;
} xh_map;

static inline uint64_t xh_pair_key(uint32_t high, uint32_t low) {
  return (uint64_t)high << 32 | low;
}

/* Two rounds, so that keys in any arithmetic pattern spread evenly. */
static inline uint64_t xh_hash(uint64_t key) {
  key *= 0x9e3779b97f4a7c15u;
  return ((key ^ key >> 32) * 0xd6e8feb86659fd93u) >> 32;
}

/* The key's index, or XH_NONE. */
static inline uint32_t xh_map_find(const xh_map *map, uint64_t key) {
  if (!map->slots)
    return XH_NONE;
  for (size_t at = (size_t)xh_hash(key) & map->mask;; at = (at + 1) & map->mask) {
    const xh_map_slot *slot = &map->slots[at];
    if (!slot->used)
      return XH_NONE;
    if (slot->key == key)
      return slot->index;
  }
}

/* Adds or replaces a key. False when memory runs out. */
bool xh_map_put(xh_map *map, uint64_t key, uint32_t index);

/* Numbers keys from 0 as they are first seen. XH_NONE when memory runs out. */
static inline uint32_t xh_map_number(xh_map *map, uint64_t key) {
  uint32_t index = xh_map_find(map, key);
  if (index != XH_NONE)
    return index;
  index = (uint32_t)map->count;
  return xh_map_put(map, key, index) ? index : XH_NONE;
}

void xh_map_deinit(xh_map *map);

XH_END_KIT
#endif
