/* Threads that read the next inputs side by side, while the pass takes them in order. */
#ifndef RUN_READ_AHEAD_H
#define RUN_READ_AHEAD_H

#include "input/inputs.h"

struct read_ahead;

/* NULL if it would not help or cannot be had; the other two take that, and do nothing. */
struct read_ahead *read_ahead_create(input_set *set);
/* Returns once the input is on its tape, or is left to the caller. Call it for each, in order. */
void read_ahead_wait(struct read_ahead *ahead, uint32_t input);
void read_ahead_destroy(struct read_ahead *ahead);

#endif
