// Which calls the user asked for.
#ifndef CALLS_QUERY_H
#define CALLS_QUERY_H

#include <xhost/kit/wanted.h>
#include <xhost/xhost.h>

typedef struct query {
  xh_wanted functions;
  xh_wanted callers;
  uint64_t min_depth;
  uint64_t max_depth;
  uint64_t min_duration;
  uint64_t from; // a call must overlap the time from this to `to`, both included
  uint64_t to;
} query;

// All that can be told when the call begins.
static inline bool may_match(query *wanted, const xh_call *call) {
  return xh_is_wanted(&wanted->functions, call->function) && call->depth >= wanted->min_depth &&
         call->depth <= wanted->max_depth && call->start <= wanted->to &&
         xh_is_wanted(&wanted->callers, call->caller);
}

static inline bool matches(query *wanted, const xh_call *call) {
  return call->duration >= wanted->min_duration && call->start + call->duration >= wanted->from &&
         may_match(wanted, call);
}

#endif
