/* How a caller's registers follow from its callee's, at some addresses of the callee. Nearly all
 * rules need no expression: the frame's address is a register plus an offset, and the saved
 * registers lie at offsets from that. */
#ifndef PERF_UNWIND_RULE_H
#define PERF_UNWIND_RULE_H

#include "base/arena.h"
#include "perf/unwind_expression.h"

typedef enum rule_kind {
  RULE_KNOWN,
  RULE_OUTERMOST,
  /* With these only the frame pointer is left. */
  RULE_ENDS_AT_ZERO, /* a zero in it marks the outermost frame, as where a process begins */
  RULE_NO_TABLE,
  RULE_NO_FILE,
} rule_kind;

typedef struct saved_register {
  int32_t offset; /* from the frame's address */
  uint32_t number;
} saved_register;

typedef struct computed_register {
  expression formula;
  uint8_t number;
  bool is_in_memory; /* the formula gives its address */
} computed_register;

typedef struct rule_formulas {
  expression frame_address; /* empty if that is plain */
  size_t count;
  computed_register registers[];
} rule_formulas;

/* The stack pointer becomes the frame's address, and any other register stays, unless it is listed.
 */
typedef struct unwind_rule {
  const rule_formulas *formulas; /* NULL if it needs none */
  int32_t frame_offset;
  uint16_t frame_base; /* a register */
  uint8_t kind;        /* a rule_kind */
  uint8_t return_register;
  bool keeps_return_register; /* as a leaf does with AArch64's link register */
  bool is_signal;             /* its caller was interrupted, and made no call */
  uint16_t saved_count;       /* the sizes leave no padding, so rules compare by their bytes */
  saved_register saved[];
} unwind_rule;

/* A large program has a few hundred distinct rules, which stay in the cache if each is kept once. A
 * zeroed store is empty. */
typedef struct rule_store {
  arena memory;
  xh_strings known; /* their bytes */
  XH_VECTOR(const unwind_rule *) by_number;
} rule_store;

void rule_store_deinit(rule_store *store);

/* The rules that say no more than their kind. */
const unwind_rule *rule_of_kind(rule_kind kind);

/* Each is NULL when memory runs out. */
/* `saved` has as many as `head` says. */
const unwind_rule *rule_create(rule_store *store, const unwind_rule *head,
                               const saved_register *saved);
/* Of the kind RULE_NO_TABLE if the frame makes no sense. */
const unwind_rule *rule_of_frame(rule_store *store, const architecture *machine,
                                 Dwarf_Frame *frame);

#endif
