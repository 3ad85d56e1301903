/* Takes in a plugin's descriptor, whichever headers it was built with. */
#ifndef HOST_ADOPT_H
#define HOST_ADOPT_H

#include "host/loader.h"

/* Fills in all but `path`, and refuses what the host could not run. */
bool adopt_descriptor(const xh_head *head, loaded_plugin *adopted, arena *storage, failure *error);

#endif
