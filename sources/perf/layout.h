/* The numbers of the perf.data format, and a cursor that never reads past a record. They are not
 * taken from <linux/perf_event.h>, which knows only the kernel's part and may be older than a file.
 */
#ifndef PERF_LAYOUT_H
#define PERF_LAYOUT_H

#include "base/bytes.h"

#include <xhost/kit/write.h>

enum {
  RECORD_MMAP = 1,
  RECORD_LOST = 2,
  RECORD_COMM = 3,
  RECORD_EXIT = 4,
  RECORD_FORK = 7,
  RECORD_SAMPLE = 9,
  RECORD_MMAP2 = 10,
  RECORD_LOST_SAMPLES = 13,
  RECORD_SWITCH = 14,
  RECORD_SWITCH_ON_CPU = 15,
  RECORD_KERNEL_FUNCTION = 17,
  RECORD_DEFERRED_CHAIN = 22,
  RECORD_ATTRIBUTE = 64,
  RECORD_TRACING_DATA = 66,
  RECORD_BUILD_ID = 67,
  RECORD_FINISHED_ROUND = 68,
  RECORD_AUX_TRACE = 71,
  RECORD_EVENT_UPDATE = 78,
  RECORD_FEATURE = 80,
  RECORD_COMPRESSED = 81,
  RECORD_FINISHED_INIT = 82,
  RECORD_COMPRESSED2 = 83,
};

enum { RECORD_HEADER_SIZE = 8, LARGEST_RECORD = UINT16_MAX };

/* Whether records of this type change mappings or names. */
static inline bool changes_machine(uint32_t type) {
  return type == RECORD_MMAP || type == RECORD_MMAP2 || type == RECORD_COMM ||
         type == RECORD_FORK || type == RECORD_KERNEL_FUNCTION;
}

/* Whether they serve nothing but the metric off-cpu. */
static inline bool is_only_of_waits(uint32_t type) {
  return type == RECORD_SWITCH || type == RECORD_SWITCH_ON_CPU || type == RECORD_EXIT;
}

/* A record's `misc` field. The high bits mean something else for each type. */
enum {
  MISC_MODE = 0x7,
  MODE_KERNEL = 1,
  MODE_USER = 2,
  MODE_HYPERVISOR = 3,
  MODE_GUEST_KERNEL = 4,
  MISC_COMM_IS_EXEC = 0x2000,
  MISC_FORK_IS_INVENTED = 0x2000,
  MISC_MMAP_IS_DATA = 0x2000,
  MISC_SWITCH_IS_OUT = 0x2000,
  MISC_SWITCH_IS_PREEMPTION = 0x4000,
  MISC_MMAP_HAS_BUILD_ID = 0x4000,
  MISC_BUILD_ID_HAS_SIZE = 0x8000,
  MISC_LOST_TO_FILTER = 0x8000,
};

/* The fields that an event's samples have. */
enum {
  SAMPLE_IP = 1 << 0,
  SAMPLE_TID = 1 << 1,
  SAMPLE_TIME = 1 << 2,
  SAMPLE_ADDRESS = 1 << 3,
  SAMPLE_READ = 1 << 4,
  SAMPLE_CHAIN = 1 << 5,
  SAMPLE_ID = 1 << 6,
  SAMPLE_CPU = 1 << 7,
  SAMPLE_PERIOD = 1 << 8,
  SAMPLE_STREAM_ID = 1 << 9,
  SAMPLE_RAW = 1 << 10,
  SAMPLE_BRANCHES = 1 << 11,
  SAMPLE_USER_REGISTERS = 1 << 12,
  SAMPLE_USER_STACK = 1 << 13,
  SAMPLE_IDENTIFIER = 1 << 16,
};

/* A call chain has these among its addresses, to say whose the next ones are. */
#define LOWEST_MARKER ((uint64_t)-4095)
#define KERNEL_FOLLOWS ((uint64_t)-128)
#define USER_FOLLOWS ((uint64_t)-512)
#define USER_IS_DEFERRED ((uint64_t)-640) /* only a cookie follows */

/* The bytes that the given 8-byte fields take. */
static inline size_t size_of_fields(uint64_t fields) {
  return 8 * (size_t)__builtin_popcountll(fields);
}

/* A C bit field in a 64-bit word. Big-endian compilers fill the word from its top. */
static inline uint64_t bit_field(uint64_t word, unsigned first, unsigned width,
                                 bool is_big_endian) {
  return word >> (is_big_endian ? 64 - first - width : first) & ((UINT64_C(1) << width) - 1);
}

/* Reading past the end gives zeros and sets `is_overrun`, so one check serves a whole record. */
typedef struct cursor {
  const uint8_t *next;
  size_t left;
  bool is_big_endian;
  bool is_overrun;
} cursor;

/* NULL if there are not `count` items of `size` bytes. */
static inline const uint8_t *take_items(cursor *from, uint64_t count, size_t size) {
  if (count > from->left / size) {
    from->left = 0;
    from->is_overrun = true;
    return NULL;
  }
  const uint8_t *items = from->next;
  from->next += (size_t)count * size;
  from->left -= (size_t)count * size;
  return items;
}

static inline const uint8_t *take_bytes(cursor *from, uint64_t size) {
  return take_items(from, size, 1);
}

static inline cursor take_list(cursor *from, uint64_t count, size_t item_size) {
  const uint8_t *items = take_items(from, count, item_size);
  return (cursor){items, items ? (size_t)count * item_size : 0, from->is_big_endian, false};
}

/* The next `size` bytes, as a cursor of their own. */
static inline cursor take_part(cursor *from, uint64_t size) {
  const uint8_t *bytes = take_bytes(from, size);
  return (cursor){bytes, bytes ? (size_t)size : 0, from->is_big_endian, !bytes};
}

static inline uint16_t take_u16(cursor *from) {
  const uint8_t *bytes = take_bytes(from, 2);
  return bytes ? load_u16(bytes, from->is_big_endian) : 0;
}

static inline uint32_t take_u32(cursor *from) {
  const uint8_t *bytes = take_bytes(from, 4);
  return bytes ? load_u32(bytes, from->is_big_endian) : 0;
}

static inline uint64_t take_u64(cursor *from) {
  const uint8_t *bytes = take_bytes(from, 8);
  return bytes ? load_u64(bytes, from->is_big_endian) : 0;
}

/* What is left, up to its first NUL. */
static inline xh_text text_at(cursor from) {
  const char *text = from.left ? (const char *)from.next : "";
  return (xh_text){text, strnlen(text, from.left)};
}

/* A string of the header's features: its length, then its padded bytes. */
static inline xh_text take_string(cursor *from) {
  uint32_t size = take_u32(from);
  return text_at(take_part(from, size));
}

typedef struct perf_record {
  uint32_t type;
  uint16_t misc;
  cursor body;
  size_t omitted; /* the bytes after `body` that were left in the file */
  uint64_t place; /* of the record, or of the compressed one that holds its end */
} perf_record;

#endif
