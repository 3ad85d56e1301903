/* Address spaces: which file lies where in a process, and what the file calls that address. */
#ifndef PERF_SPACES_H
#define PERF_SPACES_H

#include "perf/mapping_tree.h"
#include "perf/shared_files.h"

/* A space at one moment. A zeroed one is empty. A plain copy is good until the space changes, and
 * one from `space_share` until it is released. */
typedef struct address_space {
  mapping_tree *mappings;
  uint64_t version; /* no other space, and no other state of this one, has it */
} address_space;

/* The versions that no process has. */
enum { KERNEL_VERSION = 1, GUEST_VERSION = 2 };

static inline address_space kernel_view(void) { return (address_space){NULL, KERNEL_VERSION}; }

/* The addresses of a guest or a hypervisor mean nothing in the recorded machine's mappings. */
static inline address_space guest_view(void) { return (address_space){NULL, GUEST_VERSION}; }

/* Addresses that are translated alike. */
typedef struct span {
  uint64_t version;
  uint64_t start;
  uint64_t length;
  uint64_t shift;
  uint32_t module;
  uint16_t flags; /* XH_ADDRESS_* */
  bool is_code;
} span;

enum { CACHED_SPANS = 1024 };

typedef struct span_cache {
  span slots[CACHED_SPANS];
} span_cache;

static inline span *span_slot(span_cache *cache, address_space space, uint64_t address) {
  return &cache->slots[((address >> 14) + space.version * 37) % CACHED_SPANS];
}

static inline bool span_holds(const span *candidate, address_space space, uint64_t address) {
  return candidate->version == space.version && address - candidate->start < candidate->length;
}

static inline xh_address span_translate(const span *holder, uint64_t address) {
  return (xh_address){address + holder->shift, holder->module, holder->flags};
}

/* For any worker, with its own feed. False if the process has no mapping there. */
bool find_user_span(shared_files *files, const xh_feed *feed, address_space space, uint64_t address,
                    span *found);

/* The rest is for use in input order. Zero it, and initialise `files`. */
typedef struct translator {
  shared_files files;
  mapping_forest forest;
  address_space kernel;
  uint64_t last_version;
  bool has_cached;
  span_cache cache;
} translator;

/* Hides what the mapping overlaps. False after reporting why. */
bool space_map(translator *owner, address_space *space, mapping added);

static inline address_space space_share(address_space space) {
  return (address_space){mapping_tree_share(space.mappings), space.version};
}

void space_release(translator *owner, address_space *space);

void find_span(translator *owner, address_space space, uint64_t address, span *found);

/* A user's space shows the kernel too, since branch stacks do not say which side an address is on.
 */
static inline const span *span_at(translator *owner, address_space space, uint64_t address) {
  span *cached = span_slot(&owner->cache, space, address);
  if (!span_holds(cached, space, address))
    find_span(owner, space, address, cached);
  return cached;
}

static inline xh_address translate(translator *owner, address_space space, uint64_t address) {
  return span_translate(span_at(owner, space, address), address);
}

void translator_deinit(translator *owner);

#endif
