/* Tells the three layouts apart, and finds the stretches of bytes that hold a recording's records.
 */
#ifndef PERF_PARTS_H
#define PERF_PARTS_H

#include "perf/intake.h"

int32_t probe_perf_data(const xh_probe *probe);

/* Reads the header, and fills in `input->parts`. XH_OK or XH_FAILED. */
int32_t find_parts(intake *input, const xh_feed *feed);

#endif
