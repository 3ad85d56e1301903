// Records, for each outermost call of the chosen function, the self time of every path below it.
#ifndef TAIL_PROFILES_H
#define TAIL_PROFILES_H

#include "arguments.h"
#include <xhost/kit/map.h>

// The self time that one call of the chosen function spent on one path.
typedef struct part {
  uint64_t self;
  uint32_t path;
  uint32_t is_last; // of that call's parts
} part;

typedef struct profiles {
  const xh_host *host;
  xh_wanted *wanted; // or NULL, and then `function` is the chosen one
  uint32_t function;
  XH_VECTOR(xh_tail_path) paths;
  xh_spool parts; // of part; which calls are the tail is known only at the end
  argument_log arguments;
  uint64_t call_count;
  uint64_t partial_count; // these have no parts
  uint64_t nested_count;  // these are paths below an outermost call
  uint64_t jumping_count;
  uint64_t unwound_count;
  bool has_off_cpu;

  xh_map path_numbers;  // by parent path and function
  xh_map tally_numbers; // by parent tally and function
  xh_map root_numbers;  // of tallies, by thread and function
  XH_VECTOR(struct tally) tallies;
  XH_VECTOR(struct followed_thread) threads;
} profiles;

void xh_tail_profiles_init(profiles *self, const xh_host *host);
// XH_OK or XH_FAILED. The records are balanced.
int32_t xh_tail_profiles_take(profiles *self, const xh_batch *batch);
void xh_tail_profiles_deinit(profiles *self);

#endif
