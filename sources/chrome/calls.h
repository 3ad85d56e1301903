/* Turns the events of calls, async spans and instants into marks. */
#ifndef CHROME_CALLS_H
#define CHROME_CALLS_H

#include "kinds.h"

typedef struct call_reader {
  xh_slices *slices;
  bool cuts_are_repairs; // llvm-xray's layout leaves a call that was cut open
  uint64_t call_events;
} call_reader;

/* For ITEM_CALL, ITEM_ASYNC and ITEM_INSTANT. False after reporting why. */
bool calls_take(call_reader *reader, item_kind kind, members *found);

#endif
