/* Takes balanced records through the lens and the time window. What comes out is balanced again, so
 * it is paired like any trace, and its percentiles are as exact. */
#ifndef ACCOUNTANT_REFRAMING_H
#define ACCOUNTANT_REFRAMING_H

#include "accountant/piece.h"
#include "results/lens.h"

/* Set `lens`, and zero the rest. */
struct reframer {
  struct lens *lens;
  time_window window; /* in the ticks of the input being read */
  XH_VECTOR(struct reframed_thread) threads;
};

void reframer_begin_input(struct reframer *reframer, time_window window);
/* Appends to the piece's `records` what is left of its `balanced`. */
bool reframer_take(struct reframer *reframer, struct piece *piece, failure *error);
void reframer_deinit(struct reframer *reframer);

#endif
