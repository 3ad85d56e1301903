#include "input/unpack.h"

#include "base/bytes.h"
#include "base/descriptor.h"
#include "base/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { PACKED_CAPACITY = 1 << 17, GZIP_WINDOW_BITS = 16 + MAX_WBITS, LARGEST_STEP = 1 << 24 };

struct unpacker {
  int descriptor;
  ZSTD_DCtx *zstd; // NULL for gzip
  z_stream gzip;
  ZSTD_inBuffer packed;
  uint64_t packed_total;
  uint64_t unpacked_total;
  bool is_inside_frame;
  bool was_cut;
  uint8_t storage[];
};

static bool is_gzip(const uint8_t *head) { return head[0] == 0x1f && head[1] == 0x8b; }

bool is_packed(const uint8_t *head, size_t size) {
  if (size < 4)
    return false;
  uint32_t magic = load_u32(head, false);
  return is_gzip(head) || magic == ZSTD_MAGICNUMBER ||
         (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

unpacker *unpacker_create(int descriptor, const uint8_t *head, size_t size, failure *error) {
  unpacker *stream = calloc(1, sizeof *stream + size + PACKED_CAPACITY);
  if (!stream || (is_gzip(head) ? inflateInit2(&stream->gzip, GZIP_WINDOW_BITS) != Z_OK
                                : !(stream->zstd = ZSTD_createDCtx()))) {
    free(stream);
    (void)fail_memory(error);
    return NULL;
  }
  if (stream->zstd)
    ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, MAX_ZSTD_WINDOW_BITS);
  stream->descriptor = descriptor;
  stream->packed = (ZSTD_inBuffer){memcpy(stream->storage, head, size), size, 0};
  stream->packed_total = size;
  return stream;
}

uint64_t unpacker_packed_bytes(const unpacker *stream) {
  return stream->packed_total - (stream->packed.size - stream->packed.pos);
}

static bool fail_damaged(const unpacker *stream, const char *fault, failure *error) {
  return fail(error, "offset %" PRIu64 ": damaged %s data: %s", unpacker_packed_bytes(stream),
              stream->zstd ? "zstd" : "gzip", fault);
}

static bool step_gzip(unpacker *stream, ZSTD_outBuffer *out, failure *error) {
  z_stream *gzip = &stream->gzip;
  // gzip itself passes over zeros that pad a file to whole blocks.
  if (!stream->is_inside_frame && stream->storage[stream->packed.pos] == 0) {
    stream->packed.pos++;
    return true;
  }
  gzip->next_in = stream->storage + stream->packed.pos;
  gzip->avail_in = (uInt)(stream->packed.size - stream->packed.pos);
  gzip->next_out = out->dst;
  gzip->avail_out = (uInt)out->size;
  int status = inflate(gzip, Z_NO_FLUSH);
  stream->packed.pos = stream->packed.size - gzip->avail_in;
  out->pos = out->size - gzip->avail_out;
  stream->is_inside_frame = status != Z_STREAM_END;
  if (status == Z_STREAM_END)
    status = inflateReset(gzip);
  if (status == Z_MEM_ERROR)
    return fail_memory(error);
  return status == Z_OK || status == Z_BUF_ERROR ||
         fail_damaged(stream, gzip->msg ? gzip->msg : zError(status), error);
}

static bool step_zstd(unpacker *stream, ZSTD_outBuffer *out, failure *error) {
  size_t status = ZSTD_decompressStream(stream->zstd, out, &stream->packed);
  stream->is_inside_frame = status != 0;
  if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
    return fail_memory(error);
  if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
    return fail(error, "it was packed with a window of over %d MiB; unpack it first",
                1 << (MAX_ZSTD_WINDOW_BITS - 20));
  return !ZSTD_isError(status) || fail_damaged(stream, ZSTD_getErrorName(status), error);
}

static bool refill(unpacker *stream, failure *error) {
  if (stream->packed.pos < stream->packed.size)
    return true;
  int64_t count =
      descriptor_read(stream->descriptor, FROM_CURRENT_OFFSET, stream->storage, PACKED_CAPACITY);
  if (count < 0)
    return fail(error, "%s", strerror(errno));
  stream->packed = (ZSTD_inBuffer){stream->storage, (size_t)count, 0};
  stream->packed_total += (uint64_t)count;
  return true;
}

static bool step(unpacker *stream, ZSTD_outBuffer *out, failure *error) {
  if (!(stream->zstd ? step_zstd(stream, out, error) : step_gzip(stream, out, error)))
    return false;
  stream->unpacked_total += out->pos;
  if (unpacks_too_far(stream->unpacked_total, unpacker_packed_bytes(stream), MAX_PACKING_RATIO))
    return fail(error, "it unpacks to over %d times its size; if that is right, unpack it first",
                MAX_PACKING_RATIO);
  return true;
}

int64_t unpacker_read(unpacker *stream, void *buffer, size_t size, failure *error) {
  size_t done = 0;
  while (done < size && !stream->was_cut) {
    if (!refill(stream, error))
      return -1;
    bool is_drained = stream->packed.size == 0;
    if (is_drained && !stream->is_inside_frame)
      break;
    size_t wanted = size - done < LARGEST_STEP ? size - done : LARGEST_STEP;
    ZSTD_outBuffer out = {(char *)buffer + done, wanted, 0};
    if (!step(stream, &out, error))
      return -1;
    done += out.pos;
    stream->was_cut = is_drained && out.pos == 0 && stream->is_inside_frame;
  }
  return (int64_t)done;
}

bool unpacker_was_cut(const unpacker *stream) { return stream->was_cut; }

void unpacker_destroy(unpacker *stream) {
  if (!stream)
    return;
  if (stream->zstd)
    ZSTD_freeDCtx(stream->zstd);
  else
    inflateEnd(&stream->gzip);
  free(stream);
}
