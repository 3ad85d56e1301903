// The temporary file.
#include "tracks.h"

#include <errno.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

enum { NEWEST_BYTES = 1 << 20, SLACK = 8 };

static bool write_newest(xh_store *store) {
  store_file *file = &store->file;
  if (!file->is_open) {
    file->descriptor = xh_scratch_open();
    file->is_open = file->descriptor >= 0;
  }
  size_t done = 0;
  while (file->is_open && done < file->newest.count) {
    errno = ENOSPC;
    ssize_t moved = write(file->descriptor, file->newest.items + done, file->newest.count - done);
    if (moved > 0)
      done += (size_t)moved;
    else if (errno != EINTR)
      break;
  }
  if (done < file->newest.count) {
    xh_report(store->host, XH_ERROR, XH_SCRATCH_FAILURE, xh_scratch_folder(), strerror(errno));
    return false;
  }
  file->written += done;
  file->newest.count = 0;
  return true;
}

uint8_t *xh_store_file_append(xh_store *store, size_t size, uint64_t *offset) {
  store_file *file = &store->file;
  if (file->newest.count && file->newest.count + size + SLACK > NEWEST_BYTES &&
      !write_newest(store))
    return NULL;
  size_t at = file->newest.count;
  if (!XH_RESERVE(file->newest, at + size + SLACK)) {
    lacks_memory(store);
    return NULL;
  }
  file->newest.count += size;
  *offset = file->written + at;
  return file->newest.items + at;
}

bool xh_store_file_read(const xh_store *store, uint64_t offset, void *to, size_t size) {
  const store_file *file = &store->file;
  if (offset >= file->written) {
    memcpy(to, file->newest.items + (offset - file->written), size);
    return true;
  }
  for (size_t done = 0; done < size;) {
    errno = EIO;
    ssize_t moved = pread(file->descriptor, (char *)to + done, size - done, (off_t)(offset + done));
    if (moved > 0) {
      done += (size_t)moved;
    } else if (errno != EINTR) {
      xh_report(store->host, XH_ERROR, "cannot read a temporary file in %s: %s",
                xh_scratch_folder(), strerror(errno));
      return false;
    }
  }
  return true;
}

void xh_store_file_deinit(store_file *file) {
  if (file->is_open)
    close(file->descriptor);
  free(file->newest.items);
}
