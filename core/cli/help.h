/* Help texts, made from the declarations. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "host/loader.h"

#include <xhost/output.h>

void help_for_host(xh_output *out, struct loader *loader);
void help_for_plugin(xh_output *out, const loaded_plugin *loaded);
void help_list_plugins(xh_output *out, struct loader *loader);

#endif
