/* The functions that a user names in an option, matched as by xh_function_is. */
#ifndef XHOST_DRAFT_WANTED_H
#define XHOST_DRAFT_WANTED_H

#include <xhost/kit/vector.h>
#include <xhost/options.h>

XH_BEGIN_KIT

/* Set the first three fields, and zero the rest. */
typedef struct xh_wanted {
  const xh_host *host;
  const char *option;         /* for messages, without dashes in front */
  xh_array names;             /* of xh_string; if empty, every function is wanted */
  XH_VECTOR(int8_t) verdicts; /* by function: 1, -1, or 0 if not yet judged */
} xh_wanted;

bool xh_judge_wanted(xh_wanted *wanted, uint32_t function);

/* Fast enough to ask once per event. */
static inline bool xh_is_wanted(xh_wanted *wanted, uint32_t function) {
  int verdict = function < wanted->verdicts.count ? wanted->verdicts.items[function] : 0;
  return verdict ? verdict > 0 : xh_judge_wanted(wanted, function);
}

/* [finish] XH_FAILED if a name matches no function, after an error that suggests near ones. */
int32_t xh_check_wanted(const xh_wanted *wanted);

void xh_wanted_deinit(xh_wanted *wanted);

XH_END_KIT
#endif
