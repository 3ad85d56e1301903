/* Pairs the begins and ends of asynchronous calls into whole ones.
 *
 * An end that directly follows its begin in the file pairs with it: clang lists all includes so,
 * under one id, and only that order tells apart those that begin together. The others are sorted,
 * and pair up in order of time. Every function reports its own failure. */
#ifndef SLICES_SPANS_H
#define SLICES_SPANS_H

#include "outlet.h"
#include "sorter.h"

typedef struct open_span {
  xh_slice_mark begin;
  uint32_t outer; // the open one before it with the same key, or the next free slot; or XH_NONE
  bool is_open;
} open_span;

/* Here a mark's `end` is its key, and a begin has the kind of its call. Set the pointers and the
 * feed of `marks`, and zero the rest. */
typedef struct span_pairer {
  struct outlet *outlet;
  sorter *calls;
  sorter marks;
  xh_slice_mark last_begin;
  bool has_last_begin;
  XH_VECTOR(open_span) slots;
  uint32_t first_free;
  xh_map innermost; // by key: a slot, or XH_NONE
} span_pairer;

bool spans_add(span_pairer *spans, const xh_slice_mark *mark);
/* Adds the remaining calls. Those without an end are open until `last_time`. */
bool spans_finish(span_pairer *spans, int64_t last_time);
void spans_deinit(span_pairer *spans);

#endif
