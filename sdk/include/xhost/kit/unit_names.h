/* The units that other programs give their figures in. */
#ifndef XHOST_KIT_UNIT_NAMES_H
#define XHOST_KIT_UNIT_NAMES_H

#include <xhost/trace.h>

XH_BEGIN_KIT

/* Sets `usual` to the XH_UNIT_* of the same kind as `unit`, or else to `unit` itself. Returns how
 * many of those make one `unit`: 1,000 for "microseconds". */
uint64_t xh_usual_unit(const char *unit, const char **usual);

XH_END_KIT
#endif
