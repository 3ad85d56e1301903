/* The calls of a taped source that wait for its input's turn. A zeroed list is empty. */
#ifndef INPUT_TAPE_CALLS_H
#define INPUT_TAPE_CALLS_H

#include "input/feed.h"

struct waiting_calls {
  XH_VECTOR(struct waiting_call) all;
  size_t made; /* how many of them */
  arena text;
  /* The same question gets the same number: a thread's from 0, a function's from 1. */
  xh_strings thread_questions;
  xh_strings function_questions;
  index_list threads; /* the host's answers so far, in that order */
  index_list functions;
};

/* From now on the reader's feed adds to `calls`. */
void waiting_calls_divert(struct waiting_calls *calls, struct reader *reader);
/* Makes those before `end` on a feed that has its own functions. */
void waiting_calls_make(struct waiting_calls *calls, const xh_feed *feed, size_t end);
void waiting_calls_deinit(struct waiting_calls *calls);

/* 0 after a failure, as from a feed. */
static inline uint32_t index_in(const index_list *answers, uint32_t number) {
  return number < answers->count ? answers->items[number] : 0;
}

#endif
