/* Decides in which order the marks of one time are nested. */
#ifndef SLICES_TIES_H
#define SLICES_TIES_H

#include "nesting.h"

/* `marks` are in order of the file, and are reordered. `lists_callees_first` says that the file has
 * its whole calls in order of their ends. False after reporting why. */
bool nest_tied(struct nester *nester, xh_slice_mark *marks, size_t count, bool lists_callees_first);

#endif
