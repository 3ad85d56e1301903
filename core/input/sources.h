/* Chooses the source for an input. */
#ifndef INPUT_SOURCES_H
#define INPUT_SOURCES_H

#include "host/loader.h"

/* Of `const xh_source *`. */
xh_array built_in_sources(void);

/* Sources that the user named are asked first, then the built-in ones. Those in the plugin folders
 * are loaded only if none of these is sure. NULL if no source claims the input. */
const xh_source *sources_choose(loader *plugins, const xh_probe *probe, failure *error);

#endif
