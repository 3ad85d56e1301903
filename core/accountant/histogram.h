/* How often each value occurs, exactly. Additions are appended, and folded in when room runs out,
 * so memory follows the number of distinct values. A zeroed histogram is empty. */
#ifndef ACCOUNTANT_HISTOGRAM_H
#define ACCOUNTANT_HISTOGRAM_H

#include <xhost/kit/vector.h>
#include <xhost/results.h>

typedef XH_VECTOR(xh_value_count) value_list;

typedef struct histogram {
  value_list values;
  size_t settled; /* this many come first, ascending and distinct */
} histogram;

/* `scratch` is working space that may serve any number of histograms in turn. Each function is
 * false when memory runs out. */

/* Folds in all additions. */
bool histogram_settle(histogram *counts, value_list *scratch);
bool histogram_make_room(histogram *counts, value_list *scratch);

static inline bool histogram_add(histogram *counts, xh_value_count entry, value_list *scratch) {
  if (counts->values.count == counts->values.capacity && !histogram_make_room(counts, scratch))
    return false;
  counts->values.items[counts->values.count++] = entry;
  return true;
}

bool histogram_add_settled(histogram *counts, const histogram *settled, value_list *scratch);
/* The same, and leaves `settled` empty. */
bool histogram_take_settled(histogram *counts, histogram *settled, value_list *scratch);

/* Sets the count, sum, minimum, maximum, percentiles and values from a settled histogram. */
void histogram_describe(const histogram *counts, xh_stats *stats);

#endif
