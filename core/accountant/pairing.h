/* Pairs entries with exits, by the rules in docs/accountant.md. */
#ifndef ACCOUNTANT_PAIRING_H
#define ACCOUNTANT_PAIRING_H

#include "accountant/stack.h"
#include "results/lists.h"
#include "results/paths.h"
#include "results/repairs.h"
#include "symbols/symbols.h"

typedef enum damage {
  DAMAGE_UNWOUND,
  DAMAGE_UNMATCHED,
  DAMAGE_OPEN,
  DAMAGE_NEGATIVE,
  DAMAGE_KINDS
} damage;

typedef struct pairing_rules {
  bool skips_deep_exits; /* instead of unwinding to them */
  bool is_fatal[DAMAGE_KINDS];
  const char *fatal_advice; /* ends the error */
} pairing_rules;

typedef struct thread_state {
  call_stack stack;
  uint64_t last_time;
  uint64_t last_place;
} thread_state;

enum { KEPT_OPEN_CALLS = 4 };

/* Set the first four members, and zero the rest. */
struct pairer {
  pairing_rules rules;
  path_table *paths;       /* NULL if calls need no node */
  struct symbols *symbols; /* for errors */
  const xh_input *input;

  XH_VECTOR(thread_state) threads;
  XH_VECTOR(uint32_t) active_threads; /* of this input */
  xh_repair damage[DAMAGE_KINDS];     /* of this input */
  xh_call first_open_calls[KEPT_OPEN_CALLS];
  size_t open_call_count; /* at most KEPT_OPEN_CALLS */
  bool has_more_open_calls;
};

/* Where pairing appends its results. `balanced` may be NULL. */
typedef struct paired {
  call_list *calls;
  record_list *balanced;
} paired;

/* Pairs the common case on one stack: one thread's plain entries, and exits that match. Returns the
 * first record that is anything else. `calls` has room for a call per record. */
const xh_record *pair_plain_run(call_stack *stack, const xh_record *record, const xh_record *end,
                                call_list *calls);
/* NULL after a failure. */
thread_state *pairer_thread(struct pairer *pairer, uint32_t thread, failure *error);

bool pairer_take(struct pairer *pairer, const record_list *records, paired out, failure *error);
/* Ends the calls that are still open, ready for another input. */
bool pairer_end_input(struct pairer *pairer, paired out, failure *error);
/* Moves the damage counted so far to the log. */
bool pairer_log_damage(struct pairer *pairer, repair_log *log, uint32_t input, failure *error);
void pairer_deinit(struct pairer *pairer);

#endif
