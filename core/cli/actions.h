/* The options that ask for something other than a run. */
#ifndef CLI_ACTIONS_H
#define CLI_ACTIONS_H

#include "host/plan.h"

typedef struct host_action {
  xh_option option;
  plan_action action;
} host_action;

/* Of host_action, and so also of xh_option. */
xh_array host_action_table(void);

#endif
