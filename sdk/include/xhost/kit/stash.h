/* Bytes that a source puts aside until it has read its input. The newest megabyte is in memory, and
 * the rest in a temporary file. A zeroed stash with its `feed` set is empty. A function that fails
 * has reported why. */
#ifndef XHOST_KIT_STASH_H
#define XHOST_KIT_STASH_H

#include <xhost/kit/feed.h>
#include <xhost/kit/vector.h>

XH_BEGIN_KIT

typedef struct xh_stash {
  const xh_feed *feed;
  /* The rest is private. */
  XH_VECTOR(char) newest;
  uint64_t file_size;
  struct xh_stash_page *pages; /* read back from the file; NULL while there is none */
  int descriptor;
} xh_stash;

static inline uint64_t xh_stash_size(const xh_stash *stash) {
  return stash->file_size + stash->newest.count;
}

bool xh_stash_append(xh_stash *stash, const void *bytes, size_t size);
/* Copies bytes that were appended. It is fast at a few hundred places that each move on in order.
 */
bool xh_stash_read(xh_stash *stash, uint64_t offset, void *bytes, size_t size);
/* Leaves it empty, and ready for use. */
void xh_stash_deinit(xh_stash *stash);

XH_END_KIT
#endif
