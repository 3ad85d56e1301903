/* Turns events in order of time into entries and exits.
 *
 * B and E events pass straight through, to be paired by the host. An X event needs an exit at the
 * right place among the others, so while one is running its thread's calls are kept on a stack. */
#ifndef CHROME_NESTING_H
#define CHROME_NESTING_H

#include "event.h"

#include <xhost/kit/records.h>
#include <xhost/kit/vector.h>

typedef struct running_call {
  int64_t end;   // NEVER for a B event
  int64_t limit; // the earliest end of this call and those around it
  uint64_t place;
  uint32_t function;
  uint8_t flags;
  bool is_whole;
} running_call;

// A B event whose call had to end with the X event around it. Its E is still to come.
typedef struct cut_call {
  int64_t depth; // among B events
  uint32_t function;
} cut_call;

typedef struct thread_nest {
  XH_VECTOR(running_call) stack;
  XH_VECTOR(cut_call) cut_calls;
  int64_t begin_depth;
} thread_nest;

typedef struct nester {
  xh_record_writer out;
  int64_t origin;           // taken from all times, to make them positive
  bool lists_callees_first; // the file has its X events in order of their ends
  XH_VECTOR(thread_nest) threads;
} nester;

/* Each is false after reporting why. */

/* Passes on a B or E event as it is. */
bool nest_as_is(nester *nest, const event *passed);
/* Takes all the events of one time, in order of the file, and may reorder them. */
bool nest_moment(nester *nest, event *events, size_t count);
/* Ends the X events that are still running. */
bool nest_finish(nester *nest);

void nest_deinit(nester *nest);

#endif
