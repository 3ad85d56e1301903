/* The record command. It is declared like a plugin, so options, help and completion work alike, but
 * its operands are a command, and it runs in place of a job. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "host/plan.h"

extern const xh_plugin record_command;

/* Whether one of the plan's steps is this command, and not a user's plugin of its name. */
bool record_is_wanted(const struct plan *plan, struct loader *loader);
/* Has reported any error. Returns a status as of waitpid: the program's, unless that is 0. */
int record_run(const struct plan *plan, struct loader *loader);

#endif
