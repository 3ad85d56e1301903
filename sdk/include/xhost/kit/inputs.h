/* Short forms for what <xhost/trace.h> tells of inputs and threads. */
#ifndef XHOST_KIT_INPUTS_H
#define XHOST_KIT_INPUTS_H

#include <stdbool.h>
#include <xhost/kit/units.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

/* The value of one of the input's facts, or NULL. */
const char *xh_fact_of(const xh_input *input, const char *key);
/* The first value of a host option among xh_trace.choices, or NULL. */
const char *xh_choice_of(const xh_trace *trace, const char *option);
/* "offset 96", "unpacked offset 96", "line 3" or "event 7"; empty for UINT64_MAX, which is no
 * place. */
xh_label xh_place_label(const xh_input *input, uint64_t place);

/* The keys of --by and --where. Those before XH_KEY_MODULE are of a whole stack, and the rest of
 * one frame. */
typedef enum xh_key {
  XH_KEY_INPUT,
  XH_KEY_PROCESS,
  XH_KEY_COMMAND,
  XH_KEY_THREAD,
  XH_KEY_CPU,
  XH_KEY_MODULE,
  XH_KEY_FILE,
  XH_KEY_FUNCTION,
  XH_KEY_LINE,
  XH_KEY_ARGUMENT,
  XH_KEY_LIMIT
} xh_key;

/* As in "module", or "arg.NAME". */
const char *xh_key_name(xh_key key);
bool xh_input_has_key(const xh_input *input, xh_key key);

/* Orders by process id, and then by thread id. */
int xh_compare_threads(const xh_thread *left, const xh_thread *right);
/* "5" or "4:5", as --thread takes it. */
xh_label xh_thread_label(const xh_thread *thread, bool with_process);
/* [finish] Whether only their process tells some threads apart. True when memory runs out. */
bool xh_thread_ids_repeat(const xh_host *host);

XH_END_KIT
#endif
