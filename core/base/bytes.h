/* Unaligned loads in a file's byte order. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool needs_swap(bool is_big_endian) {
  return is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static inline uint16_t load_u16(const void *bytes, bool is_big_endian) {
  uint16_t value;
  memcpy(&value, bytes, sizeof value);
  return needs_swap(is_big_endian) ? __builtin_bswap16(value) : value;
}

static inline uint32_t load_u32(const void *bytes, bool is_big_endian) {
  uint32_t value;
  memcpy(&value, bytes, sizeof value);
  return needs_swap(is_big_endian) ? __builtin_bswap32(value) : value;
}

static inline uint64_t load_u64(const void *bytes, bool is_big_endian) {
  uint64_t value;
  memcpy(&value, bytes, sizeof value);
  return needs_swap(is_big_endian) ? __builtin_bswap64(value) : value;
}

#endif
