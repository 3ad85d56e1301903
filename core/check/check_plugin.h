/* xhost --check-plugin: a plugin must give the same output under all that the ABI allows a host. */
#ifndef CHECK_CHECK_PLUGIN_H
#define CHECK_CHECK_PLUGIN_H

#include "host/plan.h"

/* Checks the plan's one step, and prints the findings. Returns the status for `main` to return, in
 * this process and in each of the children that it starts. */
int check_plugin(struct plan *plan, struct loader *loader);

#endif
