// Records, for each outermost call of the chosen function, the self time of every path below it.
#ifndef TAIL_PROFILES_H
#define TAIL_PROFILES_H

#include <xhost/kit/map.h>
#include <xhost/kit/spool.h>
#include <xhost/kit/wanted.h>
#include <xhost/xhost.h>

// A call path that starts at the chosen function, on whatever thread and below whatever caller.
typedef struct call_path {
  uint32_t parent; // XH_NONE for the chosen function itself
  uint32_t function;
  uint32_t depth;
  bool is_off_cpu;
} call_path;

// The self time that one call of the chosen function spent on one path.
typedef struct part {
  uint64_t self;
  uint32_t path;
  uint32_t is_last; // of that call's parts
} part;

typedef struct profiles {
  const xh_host *host;
  xh_wanted wanted;
  XH_VECTOR(call_path) paths;
  xh_spool parts; // of part; which calls are the tail is known only at the end
  uint64_t call_count;
  uint64_t partial_count; // these have no parts
  uint64_t nested_count;  // these are paths below an outermost call
  bool has_off_cpu;

  xh_map path_numbers;  // by parent path and function
  xh_map tally_numbers; // by parent tally and function
  xh_map root_numbers;  // of tallies, by thread and function
  XH_VECTOR(struct tally) tallies;
  XH_VECTOR(struct followed_thread) threads;
} profiles;

// `name` must outlive the profiles.
void profiles_init(profiles *self, const xh_host *host, const xh_string *name);
// XH_OK or XH_FAILED. The records are balanced.
int32_t profiles_take(profiles *self, xh_array records);
void profiles_deinit(profiles *self);

#endif
