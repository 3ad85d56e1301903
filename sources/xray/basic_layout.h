/* The records of an XRay basic log. */
#ifndef XRAY_BASIC_LAYOUT_H
#define XRAY_BASIC_LAYOUT_H

#include "base/bytes.h"

enum { BASIC_RECORD_SIZE = 32, BASIC_FUNCTION = 0, BASIC_ARGUMENT = 1 };

/* The most records that are held back to see what follows them: far more than a thread buffers. */
enum { BASIC_MAX_HELD = 1 << 18 };

/* The fields of either type of record. */
typedef struct basic_record {
  uint64_t value; /* a function record's time, or the argument */
  int32_t function;
  uint32_t thread;
  uint32_t process;
  uint16_t type;
  uint8_t cpu;
  uint8_t kind;
} basic_record;

static inline basic_record basic_function_at(const uint8_t *bytes, bool is_big_endian) {
  return (basic_record){.type = load_u16(bytes, is_big_endian),
                        .cpu = bytes[2],
                        .kind = bytes[3],
                        .function = (int32_t)load_u32(bytes + 4, is_big_endian),
                        .value = load_u64(bytes + 8, is_big_endian),
                        .thread = load_u32(bytes + 16, is_big_endian),
                        .process = load_u32(bytes + 20, is_big_endian)};
}

/* Whether it is a function record of one of the four kinds, in either byte order. */
static inline bool basic_is_call_event(const uint8_t *bytes) {
  return !(load_u32(bytes, false) & 0xfc00ffffu);
}

/* A function record's thread and process in one word, good only for comparing. */
static inline uint64_t basic_owner_at(const uint8_t *bytes) { return load_u64(bytes + 16, false); }

static inline basic_record basic_record_at(const uint8_t *bytes, bool is_big_endian) {
  basic_record record = basic_function_at(bytes, is_big_endian);
  if (record.type == BASIC_ARGUMENT) {
    record.thread = load_u32(bytes + 8, is_big_endian);
    record.process = load_u32(bytes + 12, is_big_endian);
    record.value = load_u64(bytes + 16, is_big_endian);
  }
  return record;
}

#endif
