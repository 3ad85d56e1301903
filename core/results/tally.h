/* The stats of one grouping of calls: by function, by edge, and so on. */
#ifndef RESULTS_TALLY_H
#define RESULTS_TALLY_H

#include "base/failure.h"
#include "results/histogram.h"

#include <xhost/plugin.h>

#define BY_EDGE_AND_THREAD (XH_WANT_EDGE_STATS | XH_WANT_THREAD_STATS)

struct tally;

/* `which` is one XH_WANT_*_STATS, or BY_EDGE_AND_THREAD. NULL when memory runs out. */
struct tally *tally_create(uint32_t which, unsigned workers);
void tally_destroy(struct tally *tally);

/* Workers may call these two at once, each with its own number. */
bool tally_count(struct tally *tally, unsigned worker, const xh_call *calls, size_t count,
                 failure *error);
/* Empties the worker's cache, after its last call. */
bool tally_flush(struct tally *tally, unsigned worker, failure *error);

/* The rest is for when no worker is counting. */

/* The number of a group's row, old or new; XH_NONE when memory runs out. What the grouping does not
 * tell apart is ignored. */
uint32_t tally_row_number(struct tally *tally, uint32_t function, uint32_t caller, uint32_t thread);
/* Adds ready figures to a row. With `values`, `count` and `sum` follow from those. */
bool tally_add(struct tally *tally, uint32_t row, const xh_stats *stats, failure *error);

/* Adds a row for each group that a finer grouping has a part of. */
bool tally_add_rows(struct tally *tally, const struct tally *finer, failure *error);

/* These two work on every `step`th row from `first` on. Several threads may share the rows so. */
/* Adds up a settled grouping, after tally_add_rows. With `takes_values` that is left without any.
 */
bool tally_sum_up(struct tally *tally, struct tally *finer, bool takes_values, size_t first,
                  size_t step, failure *error);
bool tally_settle(struct tally *tally, size_t first, size_t step, failure *error);
size_t tally_row_count(const struct tally *tally);
/* Only the function, caller and thread. */
xh_stats tally_group(const struct tally *tally, size_t row);
/* A settled row. The caller frees its `values`, which the tally no longer has. */
xh_stats tally_take_row(struct tally *tally, size_t row);
/* Frees all rows. */
void tally_empty(struct tally *tally);

#endif
