/* Evaluates the DWARF expressions of unwinding tables. */
#ifndef PERF_UNWIND_EXPRESSION_H
#define PERF_UNWIND_EXPRESSION_H

#include "perf/unwind_state.h"

#include <elfutils/libdw.h>

typedef struct expression {
  const Dwarf_Op *operations;
  size_t count;
} expression;

/* False if it is wrong, or needs what is not known. */
bool expression_evaluate(expression formula, unwind_state *state, uint64_t frame_address,
                         uint64_t *result);

#endif
