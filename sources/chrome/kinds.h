/* The kinds of items, and a note on those that were not passed on. */
#ifndef CHROME_KINDS_H
#define CHROME_KINDS_H

#include "parser.h"

typedef enum item_kind {
  ITEM_CALL,
  ITEM_ASYNC,
  ITEM_INSTANT,
  ITEM_SAMPLE,
  ITEM_PROFILE, // a part of one of V8's
  ITEM_NAME,
  ITEM_FRAME,
  ITEM_TOTAL,
  ITEM_COUNTER,
  ITEM_FLOW,
  ITEM_OBJECT,

  ITEM_MEMORY,
  ITEM_METADATA,
  ITEM_OTHER,
  ITEM_KINDS
} item_kind;

item_kind kind_of(section where, const members *found);
void report_left_out(const xh_feed *feed, const uint64_t counts[ITEM_KINDS]);

#endif
