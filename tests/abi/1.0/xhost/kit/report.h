/* printf-like forms of the diagnostics service. */
#ifndef XHOST_KIT_REPORT_H
#define XHOST_KIT_REPORT_H

#include <xhost/diagnostics.h>

XH_BEGIN_KIT

XH_PRINTF(3, 4) void xh_report(const xh_host *host, uint32_t level, const char *format, ...);

/* Each reports an error and is the status to return. */
#define xh_fail(host, ...) (xh_report((host), XH_ERROR, __VA_ARGS__), XH_FAILED)
#define xh_bad_usage(host, ...) (xh_report((host), XH_ERROR, __VA_ARGS__), XH_BAD_USAGE)
#define xh_out_of_memory(host) xh_fail((host), "out of memory")

XH_END_KIT
#endif
