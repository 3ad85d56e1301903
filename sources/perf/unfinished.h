/* Counts the stacks whose outermost callers stay unknown, by cause. */
#ifndef PERF_UNFINISHED_H
#define PERF_UNFINISHED_H

#include <xhost/source.h>

typedef enum stack_end {
  END_REACHED,
  END_OF_COPY,
  END_NO_FILE,
  END_NO_TABLE,
  END_UNMAPPED,
  END_DAMAGED,
  END_FOREIGN,
  END_NEVER_FOLLOWED, /* a deferred chain */
  END_NOT_SAMPLED,    /* of a thread that blocked */
  STACK_ENDS
} stack_end;

/* A zeroed one has counted nothing. */
typedef struct stack_census {
  struct end_count {
    uint64_t count;
    uint64_t first_place;
  } ends[STACK_ENDS];
  uint64_t guessed_count; /* of stacks in which a frame pointer stood in for a table */
} stack_census;

void census_count(stack_census *census, stack_end end, uint64_t place);
/* Empties `part`. */
void census_merge(stack_census *whole, stack_census *part);
/* As repairs, with advice. */
void census_report(const stack_census *census, const xh_feed *feed);

#endif
