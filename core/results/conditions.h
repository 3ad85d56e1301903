/* The conditions of --where. A zeroed list is empty. Not for two threads at once. */
#ifndef RESULTS_CONDITIONS_H
#define RESULTS_CONDITIONS_H

#include "results/keys.h"

#include <xhost/kit/pattern.h>

enum { IS_EQUAL = 1, IS_LESS = 2, IS_GREATER = 4, IS_MATCH = 8, IS_NEGATED = 16 };

struct condition {
  struct key key;
  unsigned relation; /* bits, of which any may hold */
  const char *wanted;
  long double number; /* NaN unless `wanted` is one */
  regex_t pattern;    /* with IS_MATCH */
  xh_map verdicts;    /* by a value's identity */
};

typedef struct condition_list {
  XH_VECTOR(struct condition) all;
  bool was_tried;
  bool has_held;
} condition_list;

/* `text` is as in "arg.size>=4096", and must outlive the list. */
bool conditions_add(condition_list *list, key_reader *reader, const char *text, failure *error);
/* Whether all hold. A site that lacks a key fails its condition, but with `lack_differs` it passes
 * one that is negated. */
bool conditions_hold(condition_list *list, key_reader *reader, const struct site *site,
                     bool lack_differs);
void conditions_deinit(condition_list *list);

#endif
