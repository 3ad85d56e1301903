/* Address spaces: which file lies where in a process, and what the file calls that address. */
#ifndef PERF_SPACES_H
#define PERF_SPACES_H

#include "perf/files.h"

#include <sys/queue.h>

typedef struct mapping {
  uint64_t start;
  uint64_t end;
  uint64_t offset;
  uint32_t file; /* XH_NONE for memory that no file backs */
  LIST_ENTRY(mapping) siblings;
} mapping;

/* A parent and its forked children share one until either changes it. NULL is an empty one. */
typedef struct address_space {
  void *tree; /* of the mappings, none of which overlap */
  LIST_HEAD(, mapping) mappings;
  uint64_t version; /* no other space, and no earlier state of this one, has it */
  size_t owner_count;
} address_space;

/* Addresses that are translated alike. */
typedef struct span {
  uint64_t version;
  uint64_t start;
  uint64_t length;
  uint64_t shift;
  uint32_t module;
  uint32_t flags; /* XH_ADDRESS_* */
} span;

enum { CACHED_SPANS = 1024 };

/* Zero it, and set the feed of `files`. */
typedef struct translator {
  file_table files;
  address_space *kernel;
  uint64_t last_version;
  size_t mapping_count; /* in all spaces */
  size_t copied_count;  /* for forks, including those that are gone again */
  bool has_cached;
  span cache[CACHED_SPANS];
} translator;

/* Hides what the mapping overlaps. False after reporting why. */
bool space_map(translator *owner, address_space **space, mapping added);
address_space *space_share(address_space *space);
void space_release(translator *owner, address_space **space);

/* The versions that no process has. */
enum { KERNEL_VERSION = 1, GUEST_VERSION = 2, EMPTY_VERSION = 3 };

/* A space as it is now. Good until any space changes. */
typedef struct space_view {
  const address_space *space;
  uint64_t version;
} space_view;

static inline space_view user_view(const address_space *space) {
  return (space_view){space, space ? space->version : EMPTY_VERSION};
}

static inline space_view kernel_view(void) { return (space_view){NULL, KERNEL_VERSION}; }

/* The addresses of a guest or a hypervisor mean nothing in the recorded machine's mappings. */
static inline space_view guest_view(void) { return (space_view){NULL, GUEST_VERSION}; }

void find_span(translator *owner, space_view view, uint64_t address, span *found);

/* A user's view shows the kernel too, since branch stacks do not say which side an address is on.
 */
static inline xh_address translate(translator *owner, space_view view, uint64_t address) {
  span *cached = &owner->cache[((address >> 14) + view.version * 37) % CACHED_SPANS];
  if (cached->version != view.version || address - cached->start >= cached->length)
    find_span(owner, view, address, cached);
  return (xh_address){address + cached->shift, cached->module, cached->flags};
}

void translator_deinit(translator *owner);

#endif
