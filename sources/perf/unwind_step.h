/* One step from a frame's registers to those of its caller. Each function is END_REACHED if it made
 * the step, and the program counter is then the return address. */
#ifndef PERF_UNWIND_STEP_H
#define PERF_UNWIND_STEP_H

#include "perf/unfinished.h"
#include "perf/unwind_rule.h"

/* Whether the state has the register from which the rule starts. */
static inline bool can_follow_rule(const unwind_state *state, const unwind_rule *rule) {
  return rule->kind == RULE_KNOWN && (rule->formulas || has_register(state, rule->frame_base));
}

/* `was_interrupted` says that the frame made no call, so it may have no stack of its own. */
stack_end step_by_rule(unwind_state *state, const unwind_rule *rule, bool was_interrupted);

stack_end step_by_frame_pointer(unwind_state *state);

#endif
