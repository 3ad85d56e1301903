/* What addresses mean in one process over one stretch of time, which exec or dlopen ends. */
#ifndef UFTRACE_ADDRESSES_H
#define UFTRACE_ADDRESSES_H

#include "recording.h"

typedef struct site {
  uint32_t function;
  uint32_t module; // in recording.modules; only with a symbol
  symbol *found;   // or NULL
  bool forks;
} site;

typedef struct address_space {
  recording *data;
  uint32_t process;
  session *image; // or NULL
  uint64_t time;
  uint64_t valid_until;
  xh_map by_address;
  XH_VECTOR(site) sites;
} address_space;

/* Makes `space`, whose `data` is set, that of a process at a time. False after reporting why. */
bool space_move(address_space *space, uint32_t owner, uint64_t time);

const site *space_look_up(address_space *space, uint64_t address);

/* Valid until the next call. NULL after reporting why. */
static inline const site *space_site(address_space *space, uint64_t address) {
  uint32_t index = xh_map_find(&space->by_address, address);
  return index == XH_NONE ? space_look_up(space, address) : &space->sites.items[index];
}

void space_deinit(address_space *space);

#endif
