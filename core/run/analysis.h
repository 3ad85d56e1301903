/* One reading of a set of inputs, and all that is learnt from it. */
#ifndef RUN_ANALYSIS_H
#define RUN_ANALYSIS_H

#include "accountant/pairing.h"
#include "input/inputs.h"

#define WANT_ANY_STREAM (XH_WANT_RECORDS | XH_WANT_CALLS | XH_WANT_SAMPLES)
#define WANT_ANY_RESULT (WANT_ANY_STATS | WANT_ANY_TREE | XH_WANT_RANGES | XH_WANT_REPAIRS)
#define WANT_ANY_FORM                                                                              \
  (XH_WANT_BALANCED | XH_WANT_TIME_ORDER | XH_WANT_FIRST_TIME | XH_WANT_VALUES | XH_WANT_FRAMES |  \
   XH_WANT_LIVE)

/* What it points to must outlive the analysis. */
typedef struct analysis_settings {
  input_settings inputs; /* with `workers` 0, the analysis chooses */
  symbol_settings symbols;
  pairing_rules pairing;
  lens_options lens;
  xh_array metrics; /* of xh_string */
  xh_time from;
  xh_time to;
  bool finds_inlined;
  xh_array choices; /* for xh_trace */
  _Atomic uint64_t
      *time_in_order; /* if not NULL, it gets the nanoseconds that only one could work */
} analysis_settings;

struct analysis {
  analysis_settings settings;
  struct symbols *symbols;
  input_set inputs;
  struct lens lens;
  struct results results;
};

/* Someone who takes streams. */
typedef struct subscriber {
  uint32_t wants;
  uint32_t levels; /* as in xh_subscription */
  bool is_parallel;
  void *context;
  /* `stream` is one XH_WANT_*. False once it takes no more. */
  bool (*deliver)(void *context, uint32_t stream, xh_batch batch, unsigned worker);
  /* Whether it is still going to read results. */
  bool (*is_alive)(void *context);
} subscriber;

/* Opens each input far enough to know its format. Without inputs it reads nothing, but its services
 * still answer. */
struct analysis *analysis_create(const analysis_settings *settings, failure *error);
void analysis_destroy(struct analysis *analysis);

static inline unsigned analysis_workers(const struct analysis *analysis) {
  return analysis->inputs.settings.workers;
}

static inline bool analysis_has_window(const struct analysis *analysis) {
  return analysis->settings.from.unit || analysis->settings.to.unit;
}

/* Fails, in words about `who`, if an input cannot give what is wanted and needed. */
bool analysis_can_feed(const struct analysis *analysis, const char *who, uint32_t wants,
                       uint32_t needs, failure *error);

/* The one pass. `subscribers` is of `subscriber`. */
bool analysis_run(struct analysis *analysis, xh_array subscribers, failure *error);

#endif
