/* Undoes the compression of a series of packets. */
#ifndef PERFETTO_UNPACKING_H
#define PERFETTO_UNPACKING_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

typedef XH_VECTOR(char) byte_list;

typedef enum unpacking {
  UNPACKED,
  UNPACKING_BROKEN,
  UNPACKING_TOO_LONG,
  UNPACKING_NO_MEMORY
} unpacking;

/* Each replaces what `out` holds, with up to about `limit` bytes. */
unpacking unpack_zlib(xh_text packed, size_t limit, byte_list *out);
unpacking unpack_zstd(xh_text packed, size_t limit, byte_list *out);

#endif
