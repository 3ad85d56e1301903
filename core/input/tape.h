/* All that a source passed on while it read ahead of its input's turn, to be played then.
 *
 * Its pieces wait in a temporary file. What must happen in input order waits too: its messages, its
 * names of threads, and its look-ups, for which it gets indexes of the tape's own meanwhile. So the
 * run cannot tell a played input from one that is read, and no result depends on the workers. */
#ifndef INPUT_TAPE_H
#define INPUT_TAPE_H

#include "input/feed.h"

/* Replaces the functions of the reader's feed that must wait. False when memory runs out. */
bool tape_start(struct reader *reader);
/* Keeps what the source has just put into the piece. */
bool tape_add_piece(struct tape *tape, const struct piece *piece, failure *error);
/* Gives the feed its own functions back. If `ending` has failed, playing fails so in the end. */
void tape_stop(struct reader *reader, const failure *ending);

/* As the source's `read`. */
int32_t tape_play(void *state, const xh_feed *feed);
void tape_destroy(struct tape *tape);

#endif
