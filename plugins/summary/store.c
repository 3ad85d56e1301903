#include "store.h"

#include <errno.h>
#include <unistd.h>
#include <xhost/formats/summary.h>
#include <xhost/kit/scratch.h>
#include <xhost/kit/units.h>
#include <xhost/kit/write.h>

// Pages of every size end at this offset, so none lies across it.
enum { IN_MEMORY = 1 << 21, COPY_SIZE = 1 << 15 };

static bool has_moved(struct store *store, ssize_t moved, size_t size) {
  if (moved != (ssize_t)size)
    store->cause = moved < 0 ? errno : ENOSPC;
  return moved == (ssize_t)size;
}

static bool read_page(void *context, uint64_t offset, void *bytes, size_t size) {
  struct store *store = context;
  if (offset >= IN_MEMORY)
    return has_moved(store, pread(store->descriptor, bytes, size, (off_t)offset), size);
  if (!XH_EXTEND(store->start, offset + size))
    return false;
  memcpy(bytes, store->start.items + offset, size);
  return true;
}

static bool write_page(void *context, uint64_t offset, const void *bytes, size_t size) {
  struct store *store = context;
  if (offset < IN_MEMORY) {
    if (!XH_EXTEND(store->start, offset + size))
      return false;
    memcpy(store->start.items + offset, bytes, size);
    return true;
  }
  if ((store->is_full |= offset + size > XH_SUMMARY_MAX_BYTES))
    return false;
  if (store->descriptor < 0 && (store->descriptor = xh_scratch_open()) < 0)
    return has_moved(store, -1, size);
  return has_moved(store, pwrite(store->descriptor, bytes, size, (off_t)offset), size);
}

void store_init(struct store *store) {
  *store = (struct store){.file = {.context = store, .read = read_page, .write = write_page},
                          .descriptor = -1};
}

bool store_copy(struct store *store, xh_output *out) {
  char bytes[COPY_SIZE];
  for (uint64_t offset = 0; offset < store->file.size; offset += COPY_SIZE) {
    size_t size = (size_t)xh_least(COPY_SIZE, store->file.size - offset);
    if (!read_page(store, offset, bytes, size))
      return false;
    xh_put_bytes(out, bytes, size);
  }
  return true;
}

void store_deinit(struct store *store) {
  xh_sqlite_close(&store->file);
  free(store->start.items);
  if (store->descriptor >= 0)
    close(store->descriptor);
}
