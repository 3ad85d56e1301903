/* libbabeltrace2 refuses a whole trace if one stream file is cut, or if a stray file lies beside
 * them. It is then shown a temporary folder of links, with copies of the cut files' whole packets.
 */
#ifndef CTF_SALVAGE_H
#define CTF_SALVAGE_H

#include "links.h"

#include <xhost/kit/feed.h>

typedef struct salvage {
  XH_VECTOR(link_folder) folders;
  XH_VECTOR(int) copies; // descriptors of files without a name
} salvage;

/* The folder to read in place of `trace`, which may be that one. `metadata` is the text of its
 * metadata. NULL after reporting why. */
const char *salvage_trace(salvage *work, const xh_feed *feed, const char *trace,
                          const char *metadata);
/* Removes all that was made. */
void salvage_deinit(salvage *work);

#endif
