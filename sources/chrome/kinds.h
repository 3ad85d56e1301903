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
  ITEM_STEP,
  ITEM_MEMORY,
  ITEM_METADATA,
  ITEM_OTHER,
  ITEM_KINDS
} item_kind;

struct left_out {
  uint64_t counts[ITEM_KINDS];
};

item_kind kind_of(section where, const members *found);
uint64_t left_out_total(const struct left_out *left_out);
void left_out_report(const struct left_out *left_out, const xh_feed *feed);

#endif
