/* All of a profile but its samples. They may come before what they refer to, so this takes a pass
 * of its own. */
#ifndef PPROF_TABLES_H
#define PPROF_TABLES_H

#include "fields.h"

#include <xhost/kit/map.h>

/* Zero it. */
typedef struct profile_tables {
  xh_message_pool pool;
  const Pprof__Profile *profile;
  XH_VECTOR(char) text;
  XH_VECTOR(uint32_t) string_starts; /* in `text` */
  xh_map mappings;                   /* from ids to indexes in `profile` */
  xh_map functions;
  xh_map locations;
  bool numbers_locations; /* from 1 on, as most profiles do */
} profile_tables;

/* Checks that every string, mapping and function that they refer to exists. False after reporting
 * why. */
bool tables_read(profile_tables *tables, const xh_feed *feed);
void tables_deinit(profile_tables *tables);

/* XH_NONE if there is none. */
static inline uint32_t location_index(const profile_tables *tables, uint64_t id) {
  if (tables->numbers_locations)
    return id - 1 < tables->locations.count ? (uint32_t)id - 1 : XH_NONE;
  return xh_map_find(&tables->locations, id);
}

static inline bool has_string(const profile_tables *tables, uint64_t index) {
  return index < tables->string_starts.count;
}

static inline const char *string_at(const profile_tables *tables, uint64_t index) {
  return tables->text.items + tables->string_starts.items[index];
}

#endif
