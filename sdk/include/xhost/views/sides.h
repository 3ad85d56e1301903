/* What a plugin must settle before it compares two analyses; see <xhost/compare.h>. */
#ifndef XHOST_VIEWS_SIDES_H
#define XHOST_VIEWS_SIDES_H

#include <stdbool.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

/* What is known of one side, which may outlive its analysis. */
typedef struct xh_side {
  const char *path;
  uint64_t frequency;
  uint32_t contents; /* XH_INPUT_* */
  xh_metric metric;
} xh_side;

/* [finish] The texts belong to the analysis. */
xh_side xh_side_of(const xh_host *analysis);

/* XH_FAILED, after reporting why, if the sides' figures are of different things. If only one has
 * weights, as beside a summary of version 1, it sets `*counts_samples` and warns, unless that was
 * set before: then compare both by the results service. */
int32_t xh_check_sides(const xh_host *host, const xh_side *one, const xh_side *other,
                       bool *counts_samples);

/* The metric of the results service on samples. */
const xh_metric *xh_samples_metric(void);

XH_END_KIT
#endif
