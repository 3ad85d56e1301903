/* Holds the values of entries until their calls end. A zeroed keeper is empty. */
#ifndef ACCOUNTANT_CALL_VALUES_H
#define ACCOUNTANT_CALL_VALUES_H

#include "accountant/packed_details.h"
#include "accountant/piece.h"

typedef struct held_values {
  word_list words;
  XH_VECTOR(size_t) starts; /* in `words`, for each running call */
} held_values;

typedef struct value_keeper {
  XH_VECTOR(held_values) threads;
  XH_VECTOR(xh_value) joined;
} value_keeper;

/* Fills in the piece's `call_values`. Its calls were paired from `balanced`, so the nth exit there
 * ends the nth call. False when memory runs out. */
bool value_keeper_take(value_keeper *keeper, const record_list *balanced, struct piece *piece);
void value_keeper_deinit(value_keeper *keeper);

#endif
