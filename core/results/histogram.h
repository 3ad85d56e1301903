/* How often each value occurs, exactly. Additions are appended, and folded in when room runs out,
 * so memory follows the number of distinct values. A zeroed histogram is empty. */
#ifndef RESULTS_HISTOGRAM_H
#define RESULTS_HISTOGRAM_H

#include <xhost/kit/vector.h>
#include <xhost/results.h>

typedef XH_VECTOR(xh_value_count) value_list;

struct histogram {
  value_list values;
  size_t settled; /* this many come first, ascending and distinct */
};

/* `scratch` is working space that may serve any number of histograms in turn. Each function is
 * false when memory runs out. */

/* Folds in all additions. */
bool histogram_settle(struct histogram *histogram, value_list *scratch);
bool histogram_make_room(struct histogram *histogram, value_list *scratch);

static inline bool histogram_add(struct histogram *histogram, xh_value_count entry,
                                 value_list *scratch) {
  if (histogram->values.count == histogram->values.capacity &&
      !histogram_make_room(histogram, scratch))
    return false;
  histogram->values.items[histogram->values.count++] = entry;
  return true;
}

bool histogram_add_settled(struct histogram *histogram, const struct histogram *settled,
                           value_list *scratch);
/* The same, and leaves `settled` empty. */
bool histogram_take_settled(struct histogram *histogram, struct histogram *settled,
                            value_list *scratch);

/* Sets the count, sum, minimum, maximum, percentiles and values from a settled histogram. */
void histogram_describe(const struct histogram *histogram, xh_stats *stats);

#endif
