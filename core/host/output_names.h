/* What a plugin's output file is called. */
#ifndef HOST_OUTPUT_NAMES_H
#define HOST_OUTPUT_NAMES_H

#include "host/instance.h"
#include "host/plan.h"

/* The one given with -o, its own name under --output-dir, or "-". NULL when memory runs out. */
const char *output_path_of(const instance *plugin, arena *text);
/* Warns if `settings` choose no format, and the name given with -o suggests another one. */
void output_check_ending(const instance *plugin, const setting_list *settings);

#endif
