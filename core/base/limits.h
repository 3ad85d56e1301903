/* Input past these is refused. docs/limits.md lists them for users. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#include <stdbool.h>
#include <stdint.h>

enum {
  MAX_STACK_DEPTH = 1 << 22,
  MAX_THREADS = 1 << 20,
  MAX_FUNCTIONS = 1 << 22,
  MAX_GROUPS = 1000000, /* frames that --by tells apart by a value; the rest share one */
  MAX_KEYS = 16,
  MAX_METRICS = 1 << 14,
  MAX_MODULES = 1 << 16,
  MAX_TREE_NODES = 1 << 24,
  MAX_NAME_BYTES = 1 << 20,
  MAX_MANGLED_BYTES = 1 << 16,  /* a longer symbol is shown as it is */
  MAX_TEXT_MAP_BYTES = 1 << 30, /* a YAML map or an nm listing */
  MAX_DEBUG_DEPTH = 1 << 12,    /* scopes that are nested deeper in DWARF are passed over */
  MAX_DETAIL_BYTES = 1 << 26,   /* one record's payload, or its arguments */
  MAX_JOBS = 256,
  UNCHECKED_UNPACKED_BYTES = 1 << 27,
  MAX_PACKING_RATIO = 500, /* beyond those bytes */
  /* Samples with copies of the stack, as from --call-graph dwarf, reach a few thousand. */
  MAX_PERF_PACKING_RATIO = 10000,
  MAX_ZSTD_WINDOW_BITS = 27,
  MAX_YAML_TAGS = 100,
  MAX_CONFIG_BYTES = 1 << 24,
  MAX_RESPONSE_FILE_BYTES = 1 << 20, /* @FILE on an LLVM tool's command line */
  MAX_RESPONSE_FILES = 64,
  MAX_PROFILE_LINE_BYTES = 1 << 16,
  MAX_PERF_EVENTS = 1 << 14,
  MAX_PERF_IDS = 1 << 22,
  MAX_PERF_MAPPINGS = 1 << 23,
  MAX_PERF_SECTION_BYTES = 1 << 28,
  /* Past these two a recording is not refused, but may be used out of time order. */
  MAX_PERF_HELD_BYTES = 1 << 28,
  MAX_PERF_UNMARKED_BYTES = 1 << 24, /* in a pipe that does not mark its rounds */
};

static inline bool unpacks_too_far(uint64_t unpacked, uint64_t packed, unsigned most_ratio) {
  return unpacked > UNCHECKED_UNPACKED_BYTES && unpacked / most_ratio > packed;
}

#endif
