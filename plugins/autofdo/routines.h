/* The machine code of one binary as its symbols divide it, with the counts that fall in each part.
 */
#ifndef AUTOFDO_ROUTINES_H
#define AUTOFDO_ROUTINES_H

#include "dialect.h"
#include "profile.h"

#include <xhost/results.h>

/* The code of one sized symbol and its aliases. */
typedef struct routine {
  uint64_t start, end;
  uint64_t weight;
  uint32_t first_symbol, symbol_count;
  uint32_t first_range, range_count;
  uint32_t name; /* a number in the profile's names; XH_NONE if nothing needs it */
  bool is_piece;
  bool is_kept; /* its function has enough samples for the profile */
} routine;

/* Set the first four fields, and zero the rest. */
typedef struct sampled_code {
  const xh_host *host;
  uint32_t module;
  dialect reader;
  xh_array ranges; /* of xh_range: the module's runs, or its sampled addresses */
  XH_VECTOR(routine) routines;
  uint64_t weight;         /* of all ranges: each one's count times its bytes */
  uint64_t heaviest;       /* the weight of the hottest function */
  uint64_t threshold;      /* a function is kept if it weighs more */
  uint32_t left_out;       /* functions that have samples, but too few */
  uint64_t placed_weight;  /* the part that reached a source line */
  bool lacks_declarations; /* some functions have lines, but no line of declaration */
} sampled_code;

/* The ranges of one kind that lie in a module. */
xh_array ranges_in(const xh_host *host, uint32_t kind, uint32_t module);

/* Divides the ranges among the routines, and keeps the functions that weigh more than `least` and
 * than `least_share` of the whole. False when memory runs out. */
bool routines_find(sampled_code *code, xh_strings *names, uint64_t least, double least_share);
/* NULL if no routine holds the address. */
routine *routine_at(const sampled_code *code, uint64_t address);

/* Fills in the profile from the routines' counts, and from `branches`, which may be empty. False
 * when memory runs out. */
bool attribute_to_source(sampled_code *code, xh_array branches, profile *result);

#endif
