// Turns stored calls back into records, for <xhost/views/tail.h>.
#ifndef XHOST_VIEWS_PAGE_REPLAY_H
#define XHOST_VIEWS_PAGE_REPLAY_H

#include "parts.h"

#include <xhost/views/tail.h>

enum { MOST_TAILS = 2 };

// It owns the tails. Once `calls_left` is 0, they have got only part of a call.
struct replay {
  xh_page *page;
  xh_tail *tails[MOST_TAILS];
  size_t tail_count;
  uint64_t calls_left;
  XH_VECTOR(struct running_call) stack;
  XH_VECTOR(xh_store_place) next_callees; // for each level of the stack that has been reached
  XH_VECTOR(xh_record) records;
};

// A call, with all that ran below it.
bool xh_page_replay(struct replay *replay, xh_store_place place);
bool xh_page_end_replay(struct replay *replay);
void xh_page_replay_deinit(struct replay *replay);

#endif
