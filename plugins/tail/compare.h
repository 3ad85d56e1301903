// Compares the slowest calls with the typical ones, path by path.
#ifndef TAIL_COMPARE_H
#define TAIL_COMPARE_H

#include "profiles.h"

// One path's part in the tail calls or in the typical ones.
typedef struct presence {
  uint64_t calls; // that it occurs in
  uint64_t self;
} presence;

typedef struct cause {
  presence tail;
  presence typical;
  uint64_t leads;    // the tail calls in which no path has more excess
  uint64_t exposure; // its self time in all calls outside the tail
  double excess;     // its mean self time in a tail call, less that in a typical call
  double share;      // of the excess of all paths that have any
  uint32_t path;
  uint32_t place;  // in the order of the paths' names, to break ties
  bool is_rare;    // it leads in under a quarter of the tail calls
  bool stands_out; // it leads in more tail calls than stalls would make it
} cause;

typedef struct comparison {
  bool counts_off_cpu;
  uint64_t median;
  uint64_t threshold; // the duration at the percentile
  uint64_t typical_min;
  uint64_t typical_max;
  presence tail; // of all paths together
  presence typical;
  uint64_t exposure;
  XH_VECTOR(cause) causes; // those with an excess, the largest first
} comparison;

// Set `counts_off_cpu`, and zero the rest. Unless `one_offs` is NULL, the tail calls that look like
// stalls go there, with their causes' shares of the excess of the whole tail. XH_OK or XH_FAILED.
// Free the causes of both either way.
int32_t compare_tail(profiles *calls, double percentile, comparison *result, comparison *one_offs);

static inline double mean_per_call(uint64_t self, uint64_t calls) {
  return calls ? (double)self / (double)calls : 0;
}

static inline double total_share(const comparison *result) {
  double share = 0;
  for (size_t i = 0; i < result->causes.count; i++)
    share += result->causes.items[i].share;
  return share;
}

#endif
