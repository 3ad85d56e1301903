#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>
#include <xhost/kit/stash.h>

enum { PAGE_BYTES = 1 << 12, PAGES = 509, NEWEST_BYTES = 1 << 20 };

struct xh_stash_page {
  uint64_t number; // from 1
  char bytes[PAGE_BYTES];
};

static size_t least(size_t left, size_t right) { return left < right ? left : right; }

static bool fail_file(const xh_stash *stash) {
  return xh_feed_refuse(stash->feed, XH_NO_PLACE, XH_SCRATCH_FAILURE, xh_scratch_folder(),
                        strerror(errno));
}

static bool open_file(xh_stash *stash) {
  stash->descriptor = xh_scratch_open();
  if (stash->descriptor < 0)
    return fail_file(stash);
  stash->pages = calloc(PAGES, sizeof *stash->pages);
  if (!stash->pages)
    close(stash->descriptor);
  return stash->pages || xh_feed_no_memory(stash->feed);
}

static bool write_newest(xh_stash *stash) {
  if (!stash->pages && !open_file(stash))
    return false;
  for (size_t done = 0; done < NEWEST_BYTES;) {
    ssize_t size = write(stash->descriptor, stash->newest.items + done, NEWEST_BYTES - done);
    if (size < 0)
      return fail_file(stash);
    done += (size_t)size;
  }
  stash->file_size += NEWEST_BYTES;
  stash->newest.count = 0;
  return true;
}

bool xh_stash_append(xh_stash *stash, const void *bytes, size_t size) {
  for (size_t done = 0, part; done < size; done += part) {
    if (stash->newest.count == NEWEST_BYTES && !write_newest(stash))
      return false;
    part = least(size - done, NEWEST_BYTES - stash->newest.count);
    if (!XH_RESERVE(stash->newest, stash->newest.count + part))
      return xh_feed_no_memory(stash->feed);
    memcpy(stash->newest.items + stash->newest.count, (const char *)bytes + done, part);
    stash->newest.count += part;
  }
  return true;
}

static const char *load_page(xh_stash *stash, uint64_t index) {
  struct xh_stash_page *page = &stash->pages[index % PAGES];
  if (page->number != index + 1 && pread(stash->descriptor, page->bytes, PAGE_BYTES,
                                         (off_t)(index * PAGE_BYTES)) != PAGE_BYTES) {
    (void)fail_file(stash);
    return NULL;
  }
  page->number = index + 1;
  return page->bytes;
}

bool xh_stash_read(xh_stash *stash, uint64_t offset, void *bytes, size_t size) {
  char *to = bytes;
  while (size && offset < stash->file_size) {
    const char *page = load_page(stash, offset / PAGE_BYTES);
    if (!page)
      return false;
    size_t at = (size_t)(offset % PAGE_BYTES), part = least(size, PAGE_BYTES - at);
    memcpy(to, page + at, part);
    to += part;
    offset += part;
    size -= part;
  }
  if (size)
    memcpy(to, stash->newest.items + (offset - stash->file_size), size);
  return true;
}

void xh_stash_deinit(xh_stash *stash) {
  if (stash->pages)
    close(stash->descriptor);
  free(stash->pages);
  free(stash->newest.items);
  *stash = (xh_stash){.feed = stash->feed};
}
