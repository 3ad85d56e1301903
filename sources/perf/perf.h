/* The sources of samples. */
#ifndef PERF_PERF_H
#define PERF_PERF_H

#include <xhost/source.h>

extern const xh_source perf_source;
extern const xh_source preaggregated_source;

#endif
