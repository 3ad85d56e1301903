#include "unpacking.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { STEP = 1 << 16, ZLIB_OR_GZIP = MAX_WBITS + 32 };

static unpacking make_room(byte_list *out, size_t limit) {
  return out->count > limit                    ? UNPACKING_TOO_LONG
         : XH_RESERVE(*out, out->count + STEP) ? UNPACKED
                                               : UNPACKING_NO_MEMORY;
}

unpacking unpack_zlib(xh_text packed, size_t limit, byte_list *out) {
  z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.size};
  out->count = 0;
  if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
    return UNPACKING_NO_MEMORY;
  unpacking result = UNPACKED;
  int status = Z_OK;
  while (status == Z_OK && (result = make_room(out, limit)) == UNPACKED) {
    stream.next_out = (Bytef *)out->items + out->count;
    stream.avail_out = STEP;
    status = inflate(&stream, Z_NO_FLUSH);
    out->count += STEP - stream.avail_out;
  }
  inflateEnd(&stream);
  return result == UNPACKED && status != Z_STREAM_END ? UNPACKING_BROKEN : result;
}

unpacking unpack_zstd(xh_text packed, size_t limit, byte_list *out) {
  ZSTD_DStream *stream = ZSTD_createDStream();
  ZSTD_inBuffer in = {packed.bytes, packed.size, 0};
  out->count = 0;
  if (!stream)
    return UNPACKING_NO_MEMORY;
  unpacking result;
  while ((result = make_room(out, limit)) == UNPACKED) {
    ZSTD_outBuffer room = {out->items + out->count, STEP, 0};
    size_t missing = ZSTD_decompressStream(stream, &room, &in);
    out->count += room.pos;
    if (ZSTD_isError(missing) || (in.pos == in.size && (!missing || room.pos < STEP))) {
      result = missing ? UNPACKING_BROKEN : UNPACKED;
      break;
    }
  }
  ZSTD_freeDStream(stream);
  return result;
}
