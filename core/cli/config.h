/* Runs as INI files; docs/man/config.scd has the format. */
#ifndef CLI_CONFIG_H
#define CLI_CONFIG_H

#include "host/job.h"

/* `path` must outlive the plan. Keys and values are checked later, against the declarations. */
bool config_read(const char *path, struct plan *plan, failure *error);

/* Writes a file that repeats the job from any folder. */
bool config_print(xh_output *out, const struct plan *plan, struct job *job, failure *error);
/* Points each `plugin = NAME.so` that the plugin folders lack to the file beside the config file.
 */
bool config_find_plugins(struct plan *plan, const struct loader *loader, failure *error);

#endif
