/* The folder for a run's outputs. */
#ifndef HOST_FOLDERS_H
#define HOST_FOLDERS_H

#include "base/failure.h"

#include <stddef.h>

/* As `mkdir -p`. */
bool make_folders(const char *path, size_t *first_made, failure *error);
/* Undoes that if nothing was put there. `first_made` is the length of the first new folder's path,
 * or 0. */
void remove_empty_folders(const char *path, size_t first_made);

#endif
