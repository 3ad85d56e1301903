#include "metadata.h"

#include "folders.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { CONTENT_BITS = 6, PACKET_BITS = 7, HEADER_SIZE = 37, MAJOR_OFFSET = 35 };
enum { LONGEST_METADATA = 1 << 28, READ_STEP = 1 << 16, RECORD_SEPARATOR = 0x1e };

typedef XH_VECTOR(uint8_t) byte_list;

// Fails with errno set.
static bool read_whole(const char *path, byte_list *bytes) {
  FILE *file = fopen(path, "rbe");
  bool is_good = file;
  while (is_good && !feof(file)) {
    errno = bytes->count > LONGEST_METADATA ? EFBIG : ENOMEM;
    is_good = bytes->count <= LONGEST_METADATA && XH_RESERVE(*bytes, bytes->count + READ_STEP);
    bytes->count += is_good ? fread(bytes->items + bytes->count, 1, READ_STEP, file) : 0;
    is_good = is_good && !ferror(file);
  }
  int cause = errno;
  if (file)
    fclose(file);
  errno = cause;
  return is_good;
}

// Leaves only the packets' contents. False at the first whose sizes cannot be right.
static bool unwrap_packets(byte_list *bytes, size_t *offset) {
  uint32_t header[PACKET_BITS + 1];
  size_t kept = 0;
  for (*offset = 0; *offset + sizeof header <= bytes->count;) {
    bool swaps_bytes;
    memcpy(header, bytes->items + *offset, sizeof header);
    if (!is_metadata_packet((const uint8_t *)header, sizeof header, &swaps_bytes))
      return false;
    uint32_t content = swaps_bytes ? __builtin_bswap32(header[CONTENT_BITS]) : header[CONTENT_BITS];
    uint32_t packet = swaps_bytes ? __builtin_bswap32(header[PACKET_BITS]) : header[PACKET_BITS];
    if (content / 8 < HEADER_SIZE || content > packet || content / 8 > bytes->count - *offset)
      return false;
    memmove(bytes->items + kept, bytes->items + *offset + HEADER_SIZE, content / 8 - HEADER_SIZE);
    kept += content / 8 - HEADER_SIZE;
    *offset += packet / 8;
  }
  bytes->count = kept;
  return true;
}

static bool inspect(const xh_feed *feed, const char *path, byte_list *bytes,
                    metadata_facts *facts) {
  if (!read_whole(path, bytes))
    return xh_feed_refuse(feed, XH_NO_PLACE, "%s: %s", path, strerror(errno));
  bool has_packets = is_metadata_packet(bytes->items, bytes->count, &(bool){false});
  facts->is_ctf_2 = has_packets ? bytes->count > MAJOR_OFFSET && bytes->items[MAJOR_OFFSET] == 2
                                : bytes->count && bytes->items[0] == RECORD_SEPARATOR;
  size_t offset;
  if (has_packets && !unwrap_packets(bytes, &offset))
    return xh_feed_refuse(feed, XH_NO_PLACE, "%s: offset %zu: the packet is cut or garbled", path,
                          offset);
  facts->has_cpus = bytes->count && memmem(bytes->items, bytes->count, "cpu_id", strlen("cpu_id"));
  return true;
}

bool metadata_inspect(const xh_feed *feed, const char *trace, metadata_facts *facts) {
  char *path = join_path(trace, "metadata");
  byte_list bytes = {0};
  bool is_sound = path ? inspect(feed, path, &bytes, facts) : xh_feed_no_memory(feed);
  free(bytes.items);
  free(path);
  return is_sound;
}
