/* Commands that do what no plugin can, such as to look inside a file's format. They are declared
 * like plugins, so options, help and output work alike. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include <xhost/plugin.h>

/* Ends with NULL. */
extern const xh_plugin *const built_in_commands[];

#endif
