// Compares the slowest calls with the typical ones: path by path, and by their arguments.
#ifndef TAIL_COMPARE_H
#define TAIL_COMPARE_H

#include "profiles.h"

typedef struct tail_rule {
  double percentile;
  bool counts_off_cpu;
} tail_rule;

// The rankings start zeroed. Unless `one_offs` is NULL, the tail calls that look like stalls go
// there, with their causes' shares of the excess of the whole tail. XH_OK or XH_FAILED. Free the
// causes of both either way.
int32_t xh_tail_compare(profiles *calls, tail_rule rule, xh_tail_ranking *result,
                        xh_tail_ranking *one_offs);

// Sets each path's `is_rare` and `stands_out`. True if one that stands out leads in several calls.
bool xh_tail_weigh_leads(xh_tail_ranking *result);

// Whether the ranked causes, and the calls set apart from them, fail to explain the tail.
bool xh_tail_is_scattered(const xh_tail_ranking *result, const xh_tail_ranking *one_offs);

typedef XH_VECTOR(xh_tail_mark) mark_list;

// Needs all of the findings but their marks, whose texts belong to `log`. XH_OK or XH_FAILED.
int32_t xh_tail_find_marks(argument_log *log, const xh_tail_findings *findings, mark_list *marks);

// From this share of the excess on, one path explains it.
#define EXPLAINING_SHARE 0.8
enum { ENOUGH_TAIL_CALLS = 5 };

// Where most calls take the same time, the percentile may be the median itself.
static inline bool is_in_tail(const xh_tail_ranking *result, uint64_t duration) {
  return duration >= result->threshold && duration > result->median;
}

#endif
