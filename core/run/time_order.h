/* Puts records in time order across threads. Each thread's records are packed into blocks of a
 * temporary file as they come, and then merged; memory is one block for each thread. */
#ifndef RUN_TIME_ORDER_H
#define RUN_TIME_ORDER_H

#include "accountant/piece.h"

typedef struct time_order time_order;

/* NULL when memory runs out. */
time_order *time_order_create(void);
void time_order_destroy(time_order *order);

/* `records` is one of the piece's lists. */
bool time_order_add(time_order *order, const struct piece *piece, const record_list *records,
                    failure *error);
/* After the last addition: fills the piece's `records`. Ties go by place in the input. */
bool time_order_next(time_order *order, struct piece *piece, failure *error);

#endif
