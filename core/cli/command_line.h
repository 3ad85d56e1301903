/* xhost's own command line. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "host/plan.h"

/* `words` follow the program's name, and end with NULL. Gives the loader its folders, and loads the
 * plugins that are named, since only they know which of their options take a value. */
bool command_line_read(char **words, struct plan *plan, struct loader *loader, failure *error);

#endif
