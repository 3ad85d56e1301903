/* The machine code of one binary as its symbols divide it, with the counts that fall in each part.
 */
#ifndef AUTOFDO_ROUTINES_H
#define AUTOFDO_ROUTINES_H

#include "dialect.h"
#include "profile.h"

#include <xhost/kit/units.h>
#include <xhost/results.h>

/* The code of one sized symbol and its aliases. */
typedef struct routine {
  uint64_t start, end;
  uint64_t weight;
  uint32_t first_symbol, symbol_count;
  uint32_t first_range, range_count;
  uint32_t name; /* a number in the profile's names; XH_NONE if nothing needs it */
  code_role role;
  bool has_namesake; /* whose pseudo probes cannot be told from its own */
  bool is_kept;      /* its function has enough samples for the profile */
} routine;

/* What became of a sample. */
typedef enum fate {
  IS_PLACED, /* at a source line or a probe */
  LACKS_SYMBOL,
  LACKS_DEBUG_DATA,
  LACKS_FUNCTION,
  LACKS_DECLARATION,
  LACKS_LINE,
  LACKS_PROBES,
  HAS_NAMESAKE,
  FATE_COUNT
} fate;

/* Set the first five fields, and zero the rest. */
typedef struct sampled_code {
  const xh_host *host;
  uint32_t module;
  dialect reader;
  bool has_runs;
  xh_array ranges; /* of xh_range: the module's runs, or its sampled addresses */
  XH_VECTOR(routine) routines;
  uint64_t weight;            /* of all ranges: each one's count times its bytes */
  uint64_t heaviest;          /* the weight of the hottest function */
  uint64_t threshold;         /* a function is kept if it weighs more */
  uint32_t left_out;          /* functions that have samples, but too few */
  uint64_t fates[FATE_COUNT]; /* the parts of `weight` */
  uint64_t lost_probes;       /* that no profile can hold */
  bool has_probe_marks;       /* in its debug data */
} sampled_code;

/* From this address on, the count is higher by `change`, modulo 2^64. */
typedef struct count_step {
  uint64_t address;
  uint64_t change;
} count_step;

typedef XH_VECTOR(count_step) count_steps;

static inline const char *binary_of(const sampled_code *code) {
  return xh_symbols(code->host)->module(code->host, code->module)->path;
}

static inline void add_to_fate(sampled_code *code, fate outcome, uint64_t weight) {
  code->fates[outcome] = xh_add_saturating(code->fates[outcome], weight);
}

/* The ranges of one kind that lie in a module. */
xh_array ranges_in(const xh_host *host, uint32_t kind, uint32_t module);

/* Divides the ranges among the routines, and keeps the functions that weigh more than `least` and
 * than `least_share` of the whole. False when memory runs out. */
bool routines_find(sampled_code *code, xh_strings *names, uint64_t least, double least_share);
/* NULL if no routine holds the address. */
routine *routine_at(const sampled_code *code, uint64_t address);
/* The kept routine that a branch calls, or tail-calls. NULL if there is none. */
const routine *routine_called(const sampled_code *code, const xh_range *branch);
/* Replaces `steps` by the routine's, in order. The last lies at its end. False when memory runs
 * out. */
bool routine_steps(const sampled_code *code, const routine *part, count_steps *steps);

/* Fills in the profile from the routines' counts, and from `branches`, which may be empty. False
 * when memory runs out. */
bool attribute_to_source(sampled_code *code, xh_array branches, profile *result);

#endif
