#include <stdlib.h>
#include <xhost/kit/feed.h>

enum { CACHE_LINE = 64 };

void *xh_read_buffer(size_t size) {
  void *buffer;
  return posix_memalign(&buffer, CACHE_LINE, size) == 0 ? buffer : NULL;
}
