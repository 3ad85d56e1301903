#include "xray/advice.h"

#include <string.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

// The threshold lets a few short calls through, where a buffer was written between entry and exit.
enum { LEAST_EVIDENCE = 5, RARE_SHORT_CALLS = 20, STEEP_EDGE = 4 };
enum { THRESHOLDS_PER_SECOND = 200000, DEFAULT_MAX_STACK_DEPTH = 64 };

typedef struct duration_survey {
  uint64_t calls;
  uint64_t short_calls;
  uint64_t just_below;               // from half the threshold up to it
  uint64_t just_above;               // from the threshold to one and a half times that
  uint64_t shortest[LEAST_EVIDENCE]; // of those above the threshold, in order
} duration_survey;

static void note_if_shortest(uint64_t shortest[static LEAST_EVIDENCE], uint64_t duration) {
  for (size_t i = 0; i < LEAST_EVIDENCE; i++) {
    uint64_t longer = duration > shortest[i] ? duration : shortest[i];
    shortest[i] = xh_least(duration, shortest[i]);
    duration = longer;
  }
}

static duration_survey survey_durations(xh_array calls, uint64_t threshold) {
  duration_survey survey = {0};
  memset(survey.shortest, 0xff, sizeof survey.shortest);
  XH_EACH (xh_call, call, calls) {
    if (call->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND))
      continue;
    survey.calls++;
    if (call->duration <= threshold) {
      survey.short_calls++;
      survey.just_below += call->duration > threshold / 2;
    } else {
      survey.just_above += call->duration - threshold <= threshold / 2;
      note_if_shortest(survey.shortest, call->duration);
    }
  }
  return survey;
}

// No log says what its threshold was, and one of long functions lacks short calls too. But what a
// threshold leaves reaches down to it: the top of a spread of durations, and short calls that an
// interrupt made longer. Where few are left, the shortest may miss it by as much as they lie apart.
static bool looks_cut(const xh_review *review) {
  uint64_t threshold = review->frequency / THRESHOLDS_PER_SECOND;
  duration_survey survey = survey_durations(review->first_calls, threshold);
  if (!threshold || survey.calls < LEAST_EVIDENCE ||
      survey.short_calls * RARE_SHORT_CALLS >= survey.calls ||
      survey.just_below * STEEP_EDGE > survey.just_above)
    return false;
  uint64_t gap = survey.shortest[0] - threshold;
  uint64_t spacing =
      (survey.shortest[LEAST_EVIDENCE - 1] - survey.shortest[0]) / (LEAST_EVIDENCE - 1);
  return gap <= threshold || (gap <= spacing && gap <= 3 * threshold);
}

void xray_review(void *state, const xh_feed *feed, const xh_review *review) {
  (void)state;
  if (review->is_empty)
    feed->report(feed, XH_ERROR, XH_NO_PLACE,
                 "the trace is empty: it has a header, but no whole record. By default XRay drops "
                 "calls under 5 \xc2\xb5s (set func_duration_threshold_us=0), and a killed program "
                 "loses what it has not yet written");
  else if (looks_cut(review))
    feed->report(feed, XH_WARNING, XH_NO_PLACE,
                 "it has almost no calls under 5 \xc2\xb5s, but some just above. If XRay's default "
                 "threshold dropped "
                 "the shorter ones, the counts are too low and the latencies too high; record with "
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
