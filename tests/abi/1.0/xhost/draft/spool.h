/* An array that may outgrow memory. Its newest megabyte is in memory, and the rest in a temporary
 * file without a name, in $TMPDIR or /tmp. A function that fails has reported why. */
#ifndef XHOST_DRAFT_SPOOL_H
#define XHOST_DRAFT_SPOOL_H

#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

/* Items in memory, from the index `first` on. */
typedef struct xh_spool_part {
  char *bytes;
  uint64_t first;
  size_t limit;
} xh_spool_part;

/* Set `host` and `item_size`, which is at most 4096, and zero the rest. */
typedef struct xh_spool {
  const xh_host *host;
  size_t item_size;
  uint64_t count;
  /* The rest is private. */
  xh_spool_part newest; /* `limit` is its capacity */
  xh_spool_part page;   /* read back from the file; `limit` is its count */
  int descriptor;
  bool has_file;
} xh_spool;

bool xh_spool_make_room(xh_spool *spool);
bool xh_spool_load(xh_spool *spool, uint64_t index);

/* A new last item to fill in, or NULL. Valid until the next call on the spool. */
static inline void *xh_spool_append(xh_spool *spool) {
  if (spool->count - spool->newest.first == spool->newest.limit && !xh_spool_make_room(spool))
    return NULL;
  return spool->newest.bytes + (size_t)(spool->count++ - spool->newest.first) * spool->item_size;
}

/* An item, or NULL. Valid until the next call on the spool. Reading in order is fast. */
static inline const void *xh_spool_at(xh_spool *spool, uint64_t index) {
  const xh_spool_part *part = index >= spool->newest.first ? &spool->newest : &spool->page;
  if (index - part->first >= part->limit && !xh_spool_load(spool, index))
    return NULL;
  return part->bytes + (size_t)(index - part->first) * spool->item_size;
}

bool xh_spool_replace(xh_spool *spool, uint64_t index, const void *item);
/* Keeps only the first `count` items. */
void xh_spool_truncate(xh_spool *spool, uint64_t count);
void xh_spool_deinit(xh_spool *spool);

XH_END_KIT
#endif
