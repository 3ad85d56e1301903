/* Other tools' command lines. Each translator fills in the plan that xhost's own would. */
#ifndef COMPAT_COMPAT_H
#define COMPAT_COMPAT_H

#include "host/plan.h"

#include <xhost/output.h>

typedef struct translator {
  const char *tool;
  /* `words` follow the tool's name, and end with NULL. For --help it writes to `out` and sets
   * ACTION_NONE. Any failure gives status 1, as in those tools. */
  bool (*translate)(char **words, struct plan *wanted, xh_output *out, failure *error);
} translator;

/* Ends with NULL. */
extern const translator *const translators[];

/* By the tool's name, which may have a version behind it as in llvm-xray-22. NULL if none. */
const translator *translator_for(const char *name);

#endif
