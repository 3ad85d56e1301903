/* Which values follow a function's entries and exits. The records do not say: it follows from the
 * options -A, -R and -a, from uftrace's table of library functions and from the debug data. */
#ifndef UFTRACE_SPECS_H
#define UFTRACE_SPECS_H

#include "recording.h"

#include <regex.h>

typedef enum value_side { ARGUMENTS, RESULT } value_side;

typedef struct value_spec {
  uint64_t source; // the same for two specs of one value, such as arg1/x and arg1/s
  uint32_t size;
  char name[18]; // arg1, fparg1 or retval
  char format;   // uftrace's letter
  bool is_exact; // it was asked for by name, not by pattern
} value_spec;

typedef XH_VECTOR(value_spec) value_layout;

// One PATTERN@ITEM,ITEM of an option.
typedef struct spec_rule {
  char *pattern;
  const char *items;
  regex_t *expression;
  bool is_glob;
} spec_rule;

/* A zeroed table with its `data` set is ready. */
typedef struct spec_table {
  const recording *data;
  bool is_parsed;
  XH_VECTOR(spec_rule) rules[2];
  XH_VECTOR(value_layout) layouts; // symbol.layouts holds 1 + an index in here
} spec_table;

/* Empty if nothing says what the values are. Valid until the next call; NULL when memory runs out.
 */
const value_layout *specs_layout(spec_table *table, const module *image, symbol *function,
                                 value_side side);
void specs_deinit(spec_table *table);

#endif
