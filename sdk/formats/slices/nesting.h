/* Turns marks in order of time into entries and exits, with a stack for each thread.
 *
 * A whole call that reaches out of the running one goes to a lane. But some conflicts show only
 * later: an end comes while a whole call above its begin is running, or a call outlasts the span in
 * which it began. By then the entry of the call that should give way has been passed on. So where
 * such conflicts are possible, all marks are first taken in a rehearsal, which passes on nothing
 * and notes each whole call that could not end on time. The real run sends those to lanes at once.
 *
 * Every function reports its own failure. */
#ifndef SLICES_NESTING_H
#define SLICES_NESTING_H

#include "lanes.h"
#include "outlet.h"

typedef struct running_call {
  int64_t start;
  int64_t end;      // XH_NEVER unless it is a whole call
  int64_t firm_end; // that of the innermost call up to here which is no span
  uint64_t place;
  uint32_t function;
  uint32_t family;
  uint8_t flags;
  bool is_begin;
} running_call;

typedef struct thread_nest {
  XH_VECTOR(running_call) stack;
  size_t begins; // how many of those await an end mark
  int64_t last_time;
  lane_set lanes;
} thread_nest;

/* Set `outlet`, and zero the rest. */
struct nester {
  struct outlet *outlet;
  bool is_rehearsal;
  XH_VECTOR(thread_nest) threads;
  xh_map displaced;    // the places of the calls that the rehearsal noted
  xh_map family_lanes; // by thread and family: the lane that was last used
  uint64_t laned_calls;
  uint64_t renamed_ends;
};

/* Call it once all threads are known. */
bool nest_start(struct nester *nester);
bool nest_take(struct nester *nester, const xh_slice_mark *mark);
/* Ends the calls that are over before `time`, and of those that end at `time`, all that stand in
 * the file before `place`. */
bool nest_advance(struct nester *nester, uint32_t thread, int64_t time, uint64_t place);
/* Takes a whole call of no length as a callee of the running one. */
bool nest_take_last_callee(struct nester *nester, const xh_slice_mark *call);
/* The running call, or NULL. */
const running_call *nest_top(const struct nester *nester, uint32_t thread);
/* The innermost begin of the function, or of any for 0, that has no end yet; or NULL. */
const running_call *nest_find_begin(const struct nester *nester, uint32_t thread,
                                    uint32_t function);
/* Ends the whole calls that are still running. */
bool nest_finish(struct nester *nester);
void nest_deinit(struct nester *nester);

#endif
