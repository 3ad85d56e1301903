/* The loop that decodes nearly all of a basic log. */
#ifndef XRAY_BASIC_FAST_H
#define XRAY_BASIC_FAST_H

#include "xray/basic_layout.h"
#include "xray/ids.h"

_Static_assert(sizeof(xh_record) == BASIC_RECORD_SIZE, "records are decoded in place");

static inline void basic_store(xh_record *out, basic_record raw, uint32_t function, uint32_t thread,
                               uint64_t place) {
  *out = (xh_record){raw.value, place, function, thread, 0, raw.cpu, raw.kind, 0};
}

/* Decodes records before `stop` while their ids are known, and the one after each is a function
 * record of the same thread and no earlier. So the last of such a run is left to the caller, who
 * sees to its arguments. `first` has the first one's place and thread. Returns how many. */
size_t basic_decode_fast(const xray_ids *ids, const uint8_t *next, const uint8_t *stop,
                         xh_record *out, xh_record first, bool is_big_endian);

#endif
