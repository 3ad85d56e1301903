/* Says how much of the samples reached a profile, and why the rest did not. */
#ifndef AUTOFDO_COVERAGE_H
#define AUTOFDO_COVERAGE_H

#include "routines.h"

/* XH_FAILED, after naming the cause, if the profile is empty or has less than `least_share` of the
 * samples. */
int32_t check_coverage(const sampled_code *code, const profile *result, double least_share);
/* `source` names the kind of samples that were used. */
void report_coverage(const sampled_code *code, const profile *result, const char *source);

#endif
