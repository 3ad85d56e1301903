/* The declarations as tab-separated rows, from which the manuals and shell completion are made.
 * docs/man/trace.scd has the columns. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "host/plan.h"

#include <xhost/output.h>

/* Has the options of the plan's last plugin, if it has any plugin. */
bool describe(xh_output *out, const struct plan *plan, struct loader *loader, failure *error);

#endif
