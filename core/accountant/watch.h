/* Keeps what a source needs to judge its input by: see xh_review. A zeroed watch is empty. */
#ifndef ACCOUNTANT_WATCH_H
#define ACCOUNTANT_WATCH_H

#include "accountant/pairing.h"

struct watch {
  record_list first_records;
  call_list first_calls;
  index_list exitless_calls; /* by thread */
  uint64_t exitless_total;
};

bool watch_wants_calls(const struct watch *watch);
/* `calls` are those that `pairer` has just made of `records`. False when memory runs out. */
bool watch_take(struct watch *watch, const record_list *records, const call_list *calls,
                const struct pairer *pairer);
xh_review watch_review(const struct watch *watch);
/* Leaves it empty. */
void watch_deinit(struct watch *watch);

#endif
