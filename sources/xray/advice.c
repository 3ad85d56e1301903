#include "xray/advice.h"

#include <xhost/kit/feed.h>

// The threshold lets a few short calls through, where a buffer was written between entry and exit.
enum { LEAST_EVIDENCE = 5, RARE_SHORT_CALLS = 20 };
enum { THRESHOLDS_PER_SECOND = 200000, DEFAULT_MAX_STACK_DEPTH = 64 };

static bool lacks_short_calls(const xh_review *review) {
  uint64_t calls = 0, short_calls = 0;
  XH_EACH (xh_call, call, review->first_calls) {
    if (call->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND))
      continue;
    calls++;
    short_calls += call->duration <= review->frequency / THRESHOLDS_PER_SECOND;
  }
  return review->frequency && calls >= LEAST_EVIDENCE && short_calls * RARE_SHORT_CALLS < calls;
}

void xray_review(void *state, const xh_feed *feed, const xh_review *review) {
  (void)state;
  if (review->is_empty)
    feed->report(feed, XH_ERROR, XH_NO_PLACE,
                 "the trace is empty: it has a header, but no whole record. By default XRay drops "
                 "calls under 5 \xc2\xb5s (set func_duration_threshold_us=0), and a killed program "
                 "loses what it has not yet written");
  else if (lacks_short_calls(review))
    feed->report(feed, XH_WARNING, XH_NO_PLACE,
                 "it has almost no calls under 5 \xc2\xb5s. If XRay's default threshold dropped "
                 "them, the counts are too low and the latencies too high; record with "
                 "func_duration_threshold_us=0 in XRAY_BASIC_OPTIONS or XRAY_FDR_OPTIONS");
}

// A call without an exit stays on the runtime's stack, so exceptions and longjmp fill it too, and
// then for good. The runtime lets a few calls through that are one level past its limit.
static bool has_full_stack(const xh_review *review) {
  uint64_t at_limit = 0, past_limit = 0;
  XH_EACH (xh_call, call, review->first_calls) {
    at_limit += call->depth == DEFAULT_MAX_STACK_DEPTH - 1;
    past_limit += call->depth == DEFAULT_MAX_STACK_DEPTH;
  }
  bool is_full = at_limit > 2 * past_limit;
  XH_EACH (uint32_t, count, review->exitless_calls)
    is_full |= *count == DEFAULT_MAX_STACK_DEPTH;
  return is_full;
}

void xray_review_basic(void *state, const xh_feed *feed, const xh_review *review) {
  xray_review(state, feed, review);
  if (has_full_stack(review))
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "it reaches XRay's default of %d unfinished calls in a thread, past which calls "
                   "are dropped. Each call that an exception or longjmp leaves counts for good; "
                   "record with a larger max_stack_depth in XRAY_BASIC_OPTIONS",
                   DEFAULT_MAX_STACK_DEPTH);
}
