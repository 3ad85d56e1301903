/* Short forms for what <xhost/trace.h> tells of inputs and threads. */
#ifndef XHOST_KIT_INPUTS_H
#define XHOST_KIT_INPUTS_H

#include <stdbool.h>
#include <xhost/kit/units.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

/* The value of one of the input's facts, or NULL. */
const char *xh_fact_of(const xh_input *input, const char *key);
/* "offset 96", "line 3" or "event 7"; empty for UINT64_MAX, which is no place. */
xh_label xh_place_label(const xh_input *input, uint64_t place);

/* Orders by process id, and then by thread id. */
int xh_compare_threads(const xh_thread *left, const xh_thread *right);
/* "5" or "4:5", as --thread takes it. */
xh_label xh_thread_label(const xh_thread *thread, bool with_process);
/* [finish] Whether only their process tells some threads apart. True when memory runs out. */
bool xh_thread_ids_repeat(const xh_host *host);

XH_END_KIT
#endif
