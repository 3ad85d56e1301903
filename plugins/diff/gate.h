// Turns a judgement into an exit status, and says why.
#ifndef DIFF_GATE_H
#define DIFF_GATE_H

#include "judge.h"

// In percent, or NaN if not given.
typedef struct gate {
  double fail_above;
  double fail_drift_above;
  uint32_t fail_unproven;
} gate;

bool fails_gate(const gate *rules, const judgement *result);

#endif
