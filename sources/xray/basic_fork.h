/* After a fork, parent and child both write the records that were buffered before it, under the
 * parent's ids. Whichever copy comes second shows as a thread whose clock jumps back. This tells
 * such a copy from a clock that really went back. */
#ifndef XRAY_BASIC_FORK_H
#define XRAY_BASIC_FORK_H

#include "xray/basic_layout.h"

#include <xhost/kit/map.h>

typedef struct basic_history {
  basic_record first;
  basic_record last;
} basic_history;

/* The records from the suspect one on. */
typedef struct basic_stretch {
  const uint8_t *bytes;
  size_t count;
  bool is_big_endian;
  bool may_continue; /* more records follow in the file */
  bool has_seen_other_process;
  uint64_t offset;
  const xh_map *threads; /* that have been seen, by basic_thread_key */
} basic_stretch;

#define BASIC_UNDECIDED SIZE_MAX

static inline uint64_t basic_thread_key(basic_record record) {
  return xh_pair_key(record.process, record.thread);
}

static inline bool basic_is_same_event(basic_record left, basic_record right) {
  return left.value == right.value && left.function == right.function && left.kind == right.kind;
}

/* How many records at the start of the stretch are a second copy, or BASIC_UNDECIDED if that
 * depends on what follows it. */
size_t basic_repeated_records(const basic_history *thread, basic_stretch stretch);

#endif
