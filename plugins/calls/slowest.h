// Keeps the slowest calls that match a query, each with the calls below it that are long and
// shallow enough.
#ifndef CALLS_SLOWEST_H
#define CALLS_SLOWEST_H

#include "listing.h"
#include "query.h"
#include "stored_values.h"

// Set `host` and `most`, and zero the rest.
typedef struct slowest {
  const xh_host *host;
  uint64_t most;
  // Of xh_call, in the order of their entries: those that are in a call that is kept, or may be.
  // Each one's `node` is the ticket of its values.
  xh_spool log;
  value_store values;
  uint64_t pinned;       // the log's items before this must stay
  uint64_t pinned_words; // likewise of `values`
  uint32_t last_thread;  // of the last addition to either
  XH_VECTOR(struct followed_thread) threads;
  XH_VECTOR(struct slow_call) kept; // a heap with the fastest on top
} slowest;

// Both return XH_OK or XH_FAILED. The records are balanced.
int32_t slowest_take(slowest *self, query *wanted, const xh_batch *batch);
int32_t slowest_write(slowest *self, const query *wanted, listing *list);
void slowest_deinit(slowest *self);

#endif
