#include "input/unpack.h"

#include "base/bytes.h"
#include "base/descriptor.h"
#include "base/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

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
  stream->descriptor = descriptor;
  stream->packed = (ZSTD_inBuffer){memcpy(stream->storage, head, size), size, 0};
  stream->packed_total = size;
  return stream;
}

uint64_t unpacker_packed_bytes(const unpacker *stream) {
  return stream->packed_total - (stream->packed.size - stream->packed.pos);
}

// Each step returns what is wrong with the data, or NULL.
static const char *step_gzip(unpacker *stream, ZSTD_outBuffer *out) {
  z_stream *gzip = &stream->gzip;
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
  if (status == Z_OK || status == Z_BUF_ERROR)
    return NULL;
  return gzip->msg ? gzip->msg : zError(status);
}

static const char *step_zstd(unpacker *stream, ZSTD_outBuffer *out) {
  size_t status = ZSTD_decompressStream(stream->zstd, out, &stream->packed);
  stream->is_inside_frame = status != 0;
  return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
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
  const char *fault = stream->zstd ? step_zstd(stream, out) : step_gzip(stream, out);
  if (fault)
    return fail(error, "offset %" PRIu64 ": damaged %s data: %s", unpacker_packed_bytes(stream),
                stream->zstd ? "zstd" : "gzip", fault);
  stream->unpacked_total += out->pos;
  if (stream->unpacked_total > UNCHECKED_UNPACKED_BYTES &&
      stream->unpacked_total / MAX_PACKING_RATIO > unpacker_packed_bytes(stream))
    return fail(error, "it unpacks to over %d times its size, which no real trace does",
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
