#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/report.h>
#include <xhost/kit/scratch.h>
#include <xhost/kit/spool.h>

enum { NEWEST_BYTES = 1 << 20, PAGE_BYTES = 1 << 15 };

static bool fail_file(const xh_spool *spool) {
  xh_report(spool->host, XH_ERROR, XH_SCRATCH_FAILURE, xh_scratch_folder(), strerror(errno));
  return false;
}

static bool open_file(xh_spool *spool) {
  spool->descriptor = xh_scratch_open();
  spool->has_file = spool->descriptor >= 0;
  return spool->has_file || fail_file(spool);
}

// Reads into `to` if it is given, and else writes `from`.
static bool transfer(const xh_spool *spool, uint64_t index, size_t count, char *to,
                     const char *from) {
  size_t size = count * spool->item_size;
  for (size_t done = 0; done < size;) {
    off_t offset = (off_t)(index * spool->item_size + done);
    errno = EIO;
    ssize_t moved = to ? pread(spool->descriptor, to + done, size - done, offset)
                       : pwrite(spool->descriptor, from + done, size - done, offset);
    if (moved > 0)
      done += (size_t)moved;
    else if (errno != EINTR)
      return fail_file(spool);
  }
  return true;
}

static bool allocate(xh_spool *spool) {
  spool->newest.bytes = malloc(NEWEST_BYTES + PAGE_BYTES);
  if (!spool->newest.bytes) {
    (void)xh_out_of_memory(spool->host);
    return false;
  }
  spool->page.bytes = spool->newest.bytes + NEWEST_BYTES;
  spool->newest.limit = NEWEST_BYTES / spool->item_size;
  return true;
}

bool xh_spool_make_room(xh_spool *spool) {
  xh_spool_part *newest = &spool->newest;
  if (!newest->bytes)
    return allocate(spool);
  if (!(spool->has_file || open_file(spool)) ||
      !transfer(spool, newest->first, newest->limit, NULL, newest->bytes))
    return false;
  newest->first = spool->count;
  return true;
}

bool xh_spool_load(xh_spool *spool, uint64_t index) {
  uint64_t left = spool->newest.first - index;
  size_t count = PAGE_BYTES / spool->item_size;
  count = left < count ? (size_t)left : count;
  bool is_read = transfer(spool, index, count, spool->page.bytes, NULL);
  spool->page.first = index;
  spool->page.limit = is_read ? count : 0;
  return is_read;
}

bool xh_spool_replace(xh_spool *spool, uint64_t index, const void *item) {
  spool->page.limit = 0;
  if (index < spool->newest.first)
    return transfer(spool, index, 1, NULL, item);
  memcpy(spool->newest.bytes + (size_t)(index - spool->newest.first) * spool->item_size, item,
         spool->item_size);
  return true;
}

void xh_spool_truncate(xh_spool *spool, uint64_t count) {
  spool->page.limit = 0;
  spool->count = count;
  if (spool->newest.first > count)
    spool->newest.first = count;
}

void xh_spool_deinit(xh_spool *spool) {
  if (spool->has_file)
    close(spool->descriptor);
  free(spool->newest.bytes);
  *spool = (xh_spool){0};
}
