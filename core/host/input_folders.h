/* A folder that is no recording itself stands for the inputs in it, such as a build's time traces.
 */
#ifndef HOST_INPUT_FOLDERS_H
#define HOST_INPUT_FOLDERS_H

#include "host/loader.h"

/* `paths` is of xh_string. Replaces each such folder by the inputs at any depth below it, in the
 * order of their names. One that has none stays, for the reader to refuse. */
bool input_folders_expand(xh_array *paths, struct loader *loader, arena *text, failure *error);

#endif
